package dev.plimsoll.runtime.config;

import dev.plimsoll.model.text.Quantities;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a flag such as {@code 64Mi} as a number of bytes. */
@RegisterForReflection
public final class ByteSizeConverter implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
        long bytes = Quantities.units(text.replaceFirst("iB$", "i"));
        if (bytes < 1 || bytes > 1 << 30) {
            throw new TypeConversionException("\"" + text + "\" is not a size between 1 and 1Gi, such as 64Mi");
        }
        return (int) bytes;
    }
}
