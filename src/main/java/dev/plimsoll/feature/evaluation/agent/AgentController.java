package dev.plimsoll.feature.evaluation.agent;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.report.ReportWriter;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** What a Sveltos management cluster expects of its agent beside reports: the version gate, and the log level. */
@Singleton
final class AgentController implements Controller {
    private static final Logger LOG = Logger.getLogger(AgentController.class);
    private static final String VERSION_LABELS = "version.projectsveltos.io/";

    private final Watches watches;
    private final Writer writer;
    private final ReportWriter publisher;
    private final EvaluationOptions options;
    private final ObjectRef gateRef;
    private final Supplier<Watch<ObjectNode>> gate;

    AgentController(
            Watches watches, Writer writer, ReportWriter publisher, Settings settings, EvaluationOptions options) {
        this.watches = watches;
        this.writer = writer;
        this.publisher = publisher;
        this.options = options;
        ObjectRef ref = ResourceType.CONFIG_MAP.named(settings.namespace(), "sveltos-agent-version");
        gateRef = ref;
        gate = Suppliers.memoize(() -> watches.watch(ref.type(), Watches.Scope.only(ref), object -> object));
    }

    @Override
    public String name() {
        return "sveltos-agent";
    }

    @Override
    public boolean enabled(Settings settings) {
        return options.agent();
    }

    @Override
    public void start(Runnable wake) {
        gate.get().onChange(wake);
        var logger = java.util.logging.Logger.getLogger("dev.plimsoll");
        java.util.logging.Level fromFlags = logger.getLevel();
        ObjectRef debugging =
                PolicyKind.sveltosType("DebuggingConfiguration", false).named("default");
        watches.watch(debugging.type(), Watches.Scope.only(debugging), AgentController::logLevel)
                .listen((before, level) -> logger.setLevel(
                        switch (Strings.nullToEmpty(level)) {
                            case "LogLevelInfo" -> java.util.logging.Level.INFO;
                            case "LogLevelDebug", "LogLevelVerbose" -> java.util.logging.Level.FINE;
                            default -> fromFlags;
                        }));
        watches.watch(
                        PolicyKind.sveltosType("Reloader", false),
                        Watches.Scope.ALL,
                        object -> object.at("/metadata/name").asText())
                .listen((before, name) -> {
                    if (name != null) {
                        LOG.warnf(
                                "Reloader %s is not supported: its workloads will not restart when their ConfigMaps or Secrets change",
                                name);
                    }
                });
    }

    private static String logLevel(JsonNode configuration) {
        return configuration
                .at("/spec/configuration")
                .valueStream()
                .filter(entry -> entry.path("component").asText().equals("SveltosAgent"))
                .map(entry -> entry.path("logLevel").asText())
                .findFirst()
                .orElse("");
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    /** The management side collects nothing until the gate names its version, so reports are brought up to date first. */
    @Override
    public void reconcile() {
        if (!gate.get().current() || !publisher.firstPassDone()) {
            return;
        }
        Optional<ObjectNode> stored = gate.get().get(gateRef.key());
        ObjectNode wanted = stored.map(ObjectNode::deepCopy).orElseGet(gateRef::skeleton);
        wanted.withObjectProperty("data").put("version", options.agentVersion());
        wanted.withObject("/metadata/labels")
                .put(VERSION_LABELS + "clustername", options.cluster().name())
                .put(VERSION_LABELS + "clustertype", options.cluster().lowerType())
                .put(VERSION_LABELS + "agenttype", "sveltos-agent");
        String reason = "announce version " + options.agentVersion();
        if (stored.isEmpty()) {
            writer.ensure(ReportWriter.SOURCE, Plan.of(new Step.Create(gateRef, wanted, reason)));
        } else if (!Json.same(stored.get(), wanted)) {
            // The agent's role may update ConfigMaps, but not patch them.
            writer.ensure(ReportWriter.SOURCE, Plan.of(new Step.Replace(gateRef, wanted, reason)));
        }
    }
}
