package dev.plimsoll.feature.evaluation.report;

import static dev.plimsoll.feature.evaluation.EvaluationFeature.NAME;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.plimsoll.api.sveltos.SveltosReport.Phase;
import dev.plimsoll.feature.evaluation.ClusterIdentity;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.feature.evaluation.PolicyStore;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.Connections;
import dev.plimsoll.runtime.loop.WorkQueue;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Copies reports to the management cluster. It has its own queue, so that an outage there delays nothing here. */
@Singleton
public final class ReportSender {
    private static final String SECRET = "classifier-agent";

    private record Connection(String kubeconfig, Api api) {}

    private final Api api;
    private final Writer writer;
    private final Settings settings;
    private final EvaluationOptions options;
    private final PolicyStore store;
    private final Map<PolicyKey, HashCode> sent = new ConcurrentHashMap<>();
    private final WorkQueue<PolicyKey> queue =
            new WorkQueue<>("send", 4, new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30)), this::send);
    private @Nullable Connection connection;

    ReportSender(Api api, Writer writer, Settings settings, EvaluationOptions options, PolicyStore store) {
        this.api = api;
        this.writer = writer;
        this.settings = settings;
        this.options = options;
        this.store = store;
    }

    /** Sends the report unless it is known to have been sent. */
    void offer(PolicyKey id, JsonNode report) {
        boolean undelivered = id.kind().tracksDelivery() && !ReportPlans.is(report, Phase.Processed);
        if (options.sendReports()
                && !queue.failing(id)
                && (undelivered || !digest(report).equals(sent.get(id)))) {
            queue.add(id);
        }
    }

    private static HashCode digest(JsonNode report) {
        return Hashing.sha256().hashString(report.path("spec").toString(), UTF_8);
    }

    void forget(PolicyKey id) {
        sent.remove(id);
    }

    /** Has every copy checked again, which restores one that was deleted or edited. */
    public void forgetAll() {
        sent.clear();
    }

    private void send(PolicyKey id) {
        try {
            api.find(id.reportIn(settings.namespace())).ifPresent(report -> send(id, report));
        } catch (ApiException | BadInputException e) {
            store.warn(id, "ReportNotSent", String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private void send(PolicyKey id, ObjectNode report) {
        Api management = connect();
        ClusterIdentity cluster = options.cluster();
        Plan copy = cluster.copy(id, report, management.find(cluster.copyRef(id)));
        for (Outcome outcome : writer.ensureThrough(management, NAME, copy)) {
            if (outcome.error() != null) {
                throw outcome.error();
            }
            if (!outcome.done()) {
                return;
            }
        }
        sent.put(id, digest(report));
        if (id.kind().tracksDelivery()) {
            // A conflict means a newer result, which is offered in its turn.
            writer.ensure(NAME, ReportPlans.setPhase(id, report, Phase.Processed))
                    .forEach(ReportWriter::throwIfFailed);
        }
    }

    /** The Secret is read at each send, so that a rotated credential takes effect at once. */
    private synchronized Api connect() {
        ObjectRef ref = ResourceType.SECRET.named(settings.namespace(), SECRET);
        JsonNode data = api.find(ref)
                .orElseThrow(
                        () -> new BadInputException(ref + ", with the management cluster's kubeconfig, does not exist"))
                .path("data");
        if (!data.has("kubeconfig") && data.size() != 1) {
            throw new BadInputException(ref + " must have the key kubeconfig");
        }
        JsonNode encoded = data.has("kubeconfig")
                ? data.path("kubeconfig")
                : data.iterator().next();
        String kubeconfig = new String(Base64.getDecoder().decode(encoded.asText()), UTF_8);
        if (connection == null || !connection.kubeconfig().equals(kubeconfig)) {
            disconnect();
            try {
                connection = new Connection(kubeconfig, Connections.fromKubeconfig(kubeconfig));
            } catch (BadInputException e) {
                throw new BadInputException(ref + ": " + e.getMessage(), e);
            }
        }
        return connection.api();
    }

    private synchronized void disconnect() {
        if (connection != null) {
            connection.api().close();
            connection = null;
        }
    }

    @PreDestroy
    public void close() {
        queue.close();
        disconnect();
    }
}
