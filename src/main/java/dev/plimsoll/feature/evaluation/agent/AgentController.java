package dev.plimsoll.feature.evaluation.agent;

import static dev.plimsoll.feature.evaluation.EvaluationFeature.NAME;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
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
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import org.jboss.logging.Logger;

/** What a Sveltos management cluster expects of its agent beside reports: the version gate, and the log level. */
@Singleton
final class AgentController implements Controller {
    private static final Logger LOG = Logger.getLogger(AgentController.class);
    private static final String VERSION_LABELS = "version.projectsveltos.io/";

    private final Writer writer;
    private final ReportWriter reports;
    private final EvaluationOptions options;
    private final ObjectRef gateRef;
    private final Watch<ObjectNode> gate;
    private final Watch<String> logLevel;
    private final Watch<String> reloaders;

    AgentController(
            Watches watches, Writer writer, ReportWriter reports, Settings settings, EvaluationOptions options) {
        this.writer = writer;
        this.reports = reports;
        this.options = options;
        gateRef = ResourceType.CONFIG_MAP.named(settings.namespace(), "sveltos-agent-version");
        gate = watches.prepare(gateRef.type(), Watches.Scope.only(gateRef), object -> object);
        ObjectRef debugging =
                PolicyKind.sveltosType("DebuggingConfiguration", false).named("default");
        logLevel = watches.prepare(debugging.type(), Watches.Scope.only(debugging), AgentController::logLevel);
        ResourceType reloader = PolicyKind.sveltosType("Reloader", false);
        reloaders = watches.prepare(
                reloader, Watches.Scope.ALL, object -> reloader.of(object).name());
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
        var logger = java.util.logging.Logger.getLogger("dev.plimsoll");
        Level fromFlags = logger.getLevel();
        logLevel.listen((before, level) -> logger.setLevel(
                switch (Strings.nullToEmpty(level)) {
                    case "LogLevelInfo" -> Level.INFO;
                    case "LogLevelDebug", "LogLevelVerbose" -> Level.FINE;
                    default -> fromFlags;
                }));
        reloaders.listen((before, name) -> {
            if (name != null) {
                LOG.warnf(
                        "Reloader %s is not supported: its workloads will not restart when their ConfigMaps or Secrets change",
                        name);
            }
        });
        List.of(gate.onChange(wake), logLevel, reloaders).forEach(Watch::start);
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
        if (!gate.current() || !reports.firstPassDone()) {
            return;
        }
        Optional<ObjectNode> stored = gate.get(gateRef.key());
        ObjectNode wanted = stored.map(ObjectNode::deepCopy).orElseGet(gateRef::skeleton);
        wanted.withObjectProperty("data").put("version", options.agentVersion());
        wanted.withObject("/metadata/labels")
                .put(VERSION_LABELS + "clustername", options.cluster().name())
                .put(VERSION_LABELS + "clustertype", options.cluster().lowerType())
                .put(VERSION_LABELS + "agenttype", "sveltos-agent");
        String reason = "announce version " + options.agentVersion();
        if (stored.isEmpty()) {
            writer.ensure(NAME, Plan.of(new Step.Create(gateRef, wanted, reason)));
        } else if (!Json.same(stored.get(), wanted)) {
            // The agent's role may update ConfigMaps, but not patch them.
            writer.ensure(NAME, Plan.of(new Step.Replace(gateRef, wanted, reason)));
        }
    }
}
