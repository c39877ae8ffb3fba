package dev.plimsoll.cli.serve;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.cli.FeatureRegistry;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** {@code --features}, and every feature's own flags. */
public final class FeatureFlags {
    private final List<Feature> all = FeatureRegistry.create();
    private final OptionSpec choice = OptionSpec.builder("--features")
            .type(List.class)
            .auxiliaryTypes(Feature.class)
            .converters(this::named)
            .splitRegex(",")
            .paramLabel("NAME")
            .description(
                    "Any of " + names(feature -> true) + " (all but " + names(feature -> !feature.onByDefault()) + ").")
            .build();

    @Spec
    void addTo(CommandSpec command) {
        command.addOption(choice);
        all.stream()
                .flatMap(feature -> feature.options().stream())
                .forEach(options ->
                        command.addMixin(options.getClass().getName(), CommandSpec.forAnnotatedObject(options)));
    }

    public Features parsed() {
        List<Feature> chosen = choice.getValue();
        return new Features(
                all,
                chosen != null
                        ? chosen
                        : all.stream().filter(Feature::onByDefault).toList());
    }

    private Feature named(String name) {
        return all.stream()
                .filter(feature -> feature.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException(
                        "expected one of [" + names(feature -> true).toUpperCase(Locale.ROOT)
                                + "] (case-insensitive) but was '" + name + "'"));
    }

    private String names(Predicate<Feature> wanted) {
        return all.stream().filter(wanted).map(Feature::name).collect(joining(", "));
    }
}
