package dev.plimsoll.runtime.config;

import static dev.plimsoll.model.text.BadInputException.require;

import dev.plimsoll.model.text.BadInputException;
import java.time.Duration;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags of {@code serve} that more than one feature reads. */
public final class Settings {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Plimsoll's own namespace (${DEFAULT-VALUE}).")
    private String namespace = "plimsoll-system";

    @Option(
            names = "--period",
            paramLabel = "DURATION",
            description = "Time between metric refreshes and between passes (5s).")
    private Duration period = Duration.ofSeconds(5);

    @Option(
            names = "--max-metric-age",
            paramLabel = "DURATION",
            description = "A reading older than this counts as missing (3m).")
    private Duration maxMetricAge = Duration.ofMinutes(3);

    @Option(
            names = "--dry-run",
            description = "Log each plan instead of running it. Takes no lease and registers no webhook.")
    private boolean dryRun;

    @Option(names = "--stateless", description = "Only answer requests, on one port: no lease, writes or webhooks.")
    private boolean stateless;

    @Option(
            names = "--lease-name",
            paramLabel = "NAME",
            description = "The Lease that replicas compete for (${DEFAULT-VALUE}).")
    private String leaseName = "plimsoll";

    @Option(
            names = "--lease-duration",
            paramLabel = "DURATION",
            description = "How long a silent leader keeps the lease (15s). It stops writing after two thirds of that.")
    private Duration leaseDuration = Duration.ofSeconds(15);

    @Option(
            names = "--write-rate",
            paramLabel = "N",
            description = "Most writes a second, for each feature (${DEFAULT-VALUE}).")
    private int writeRate = 200;

    private Set<String> features = Set.of();
    private Set<Service> services = Set.of();

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate() {
        require(period.toMillis() >= 100, "--period must be at least 100ms");
        require(maxMetricAge.compareTo(period) > 0, "--max-metric-age must be longer than --period");
        require(leaseDuration.toSeconds() >= 2, "--lease-duration must be at least 2s");
        require(writeRate > 0, "--write-rate must be at least 1");
    }

    public String namespace() {
        return namespace;
    }

    /** Called once, before anything starts. Until then nothing is on. */
    public Settings turnOn(Set<String> featureNames, Set<Service> needed) {
        features = featureNames;
        services = needed;
        return this;
    }

    /** For a feature to ask about itself. */
    public boolean enabled(String feature) {
        return features.contains(feature);
    }

    public boolean needed(Service service) {
        return services.contains(service);
    }

    public Duration period() {
        return period;
    }

    public Duration maxMetricAge() {
        return maxMetricAge;
    }

    public boolean dryRun() {
        return dryRun;
    }

    public boolean stateless() {
        return stateless;
    }

    /** Whether this process may change the cluster at all. */
    public boolean writes() {
        return !dryRun && !stateless;
    }

    public String leaseName() {
        return leaseName;
    }

    public Duration leaseDuration() {
        return leaseDuration;
    }

    public int writeRate() {
        return writeRate;
    }
}
