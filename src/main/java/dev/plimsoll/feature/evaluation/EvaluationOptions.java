package dev.plimsoll.feature.evaluation;

import com.google.common.base.Strings;
import dev.plimsoll.feature.evaluation.policy.PolicySettings;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.ByteSizeConverter;
import dev.plimsoll.script.ScriptOptions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for evaluation. */
public final class EvaluationOptions {
    private static final int CALLS_PER_EVALUATION = 60;

    @Mixin
    private ScriptOptions scripts = new ScriptOptions();

    @Option(
            names = "--sync-period",
            paramLabel = "DURATION",
            description = "Evaluate every policy this often, even if nothing changed (10m).")
    private Duration syncPeriod = Duration.ofMinutes(10);

    @Option(
            names = "--discard-managed-fields",
            arity = "0..1",
            paramLabel = "BOOL",
            description = "Drop metadata.managedFields from the objects that policies see, to save memory.")
    private boolean discardManagedFields;

    @Option(
            names = "--max-report-size",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "A policy whose report is larger fails; etcd refuses 1.5Mi by default (1400Ki).")
    private int maxReportSize = 1400 * 1024;

    @Option(
            names = "--evaluation-memory",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "Memory for the objects that all policies select (a third of the heap).")
    private @Nullable Integer cacheMemory;

    @Option(
            names = "--send-reports",
            description = "Copy reports to the management cluster whose kubeconfig is in the Secret classifier-agent.")
    private boolean sendReports;

    @Option(
            names = "--cluster-namespace",
            paramLabel = "NAME",
            description = "This cluster's namespace in the management cluster.")
    private String clusterNamespace = "";

    @Option(
            names = "--cluster-name",
            paramLabel = "NAME",
            description = "This cluster's name in the management cluster.")
    private String clusterName = "";

    @Option(names = "--cluster-type", paramLabel = "TYPE", description = "This cluster's type there: Capi or Sveltos.")
    private String clusterType = "";

    /** Set by {@code compat sveltos-agent}, to the version that it announces. */
    @Option(names = "--as-sveltos-agent", hidden = true)
    private @Nullable String agentVersion;

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate() {
        var unused = scripts.limits();
        if (syncPeriod.toSeconds() < 1) {
            throw new BadInputException("--sync-period must be at least 1s");
        }
        if (sendReports
                && (clusterNamespace.isEmpty()
                        || clusterName.isEmpty()
                        || !List.of("Capi", "Sveltos").contains(cluster().type()))) {
            throw new BadInputException(
                    "sending reports needs --cluster-namespace, --cluster-name, and --cluster-type Capi or Sveltos");
        }
    }

    /** Take it once, so that all scripts share its memory. What they print may quote objects, so it goes nowhere. */
    public PolicySettings policySettings() {
        return new PolicySettings(scripts.limits(), maxReportSize, line -> {});
    }

    /** For all the script calls of one evaluation together. */
    public Duration evaluationTimeout() {
        return scripts.limits().time().multipliedBy(CALLS_PER_EVALUATION);
    }

    public long cacheMemory() {
        return cacheMemory != null ? cacheMemory : Runtime.getRuntime().maxMemory() / 3;
    }

    /** For compiled policies and their results. */
    public long policyMemory() {
        return Runtime.getRuntime().maxMemory() / 12;
    }

    public Duration syncPeriod() {
        return syncPeriod;
    }

    public boolean discardManagedFields() {
        return discardManagedFields;
    }

    public boolean sendReports() {
        return sendReports;
    }

    public ClusterIdentity cluster() {
        String type = Stream.of("Capi", "Sveltos")
                .filter(clusterType::equalsIgnoreCase)
                .findFirst()
                .orElse(clusterType);
        return new ClusterIdentity(clusterNamespace, clusterName, type);
    }

    /** Whether this process stands in for the Sveltos agent, and so handles only policies that Sveltos deployed. */
    public boolean agent() {
        return agentVersion != null;
    }

    public String agentVersion() {
        return Strings.nullToEmpty(agentVersion);
    }
}
