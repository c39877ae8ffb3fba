package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.ByteSizeConverter;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags of {@code serve} for placement. */
public final class PlacementOptions {
    @Option(
            names = "--default-policy",
            paramLabel = "NS/NAME",
            converter = PolicyIdConverter.class,
            description =
                    "The TASPolicy for pods with no telemetry-policy label, but for DaemonSets' and those in kube-system or Plimsoll's namespace.")
    private @Nullable TasPolicyId defaultPolicy;

    @Option(
            names = "--pod-warmup",
            paramLabel = "DURATION",
            description =
                    "How long a new pod takes to show in readings; until then its requests are added to them (30s).")
    private Duration podWarmup = Duration.ofSeconds(30);

    @Option(
            names = "--max-tainted-percent",
            paramLabel = "N",
            description = "The most nodes that may carry the taint for hot nodes (a third).")
    private double maxTaintedPercent = 100.0 / 3;

    @Option(
            names = "--max-extender-body",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "The largest request from the scheduler (64Mi).")
    private int maxExtenderBody = 64 << 20;

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate() {
        if (!(maxTaintedPercent >= 0 && maxTaintedPercent <= 100)) {
            throw new BadInputException("--max-tainted-percent must be from 0 to 100");
        }
    }

    Optional<TasPolicyId> defaultPolicy() {
        return Optional.ofNullable(defaultPolicy);
    }

    Duration podWarmup() {
        return podWarmup;
    }

    double maxTaintedPercent() {
        return maxTaintedPercent;
    }

    public int maxExtenderBody() {
        return maxExtenderBody;
    }

    @RegisterForReflection
    static final class PolicyIdConverter implements ITypeConverter<TasPolicyId> {
        @Override
        public TasPolicyId convert(String text) {
            try {
                return TasPolicyId.parse(text);
            } catch (BadInputException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
