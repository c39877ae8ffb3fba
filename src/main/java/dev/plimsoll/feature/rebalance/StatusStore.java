package dev.plimsoll.feature.rebalance;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.relief.MemoryRelief;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.StatusWriter;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads and writes the status of a Rebalancer, or that of memory relief, which is kept in a ConfigMap. What is stored is
 * the only record of past evictions. Every write carries a resourceVersion, so a leader that has not seen the last
 * one's record cannot store its own, and so evicts nothing.
 */
@ApplicationScoped
class StatusStore {
    private static final String KEY = "status";

    /** The reply to the last write, for as long as the watch shows a version that it replaced. */
    private record Written(Set<String> replaced, ObjectNode object) {}

    private final Writer writer;
    private final StatusWriter statusWriter;
    private final Settings settings;
    private final Map<String, Written> written = new ConcurrentHashMap<>();

    StatusStore(Writer writer, StatusWriter statusWriter, Settings settings) {
        this.writer = writer;
        this.statusWriter = statusWriter;
        this.settings = settings;
    }

    static ObjectRef memoryReliefObject(String namespace) {
        return ResourceType.CONFIG_MAP.named(namespace, "plimsoll-memory-relief");
    }

    /** The ConfigMap with its data as a {@code status}, like a Rebalancer's. Data that is no JSON counts as none. */
    static ObjectNode fromConfigMap(ObjectNode configMap) {
        ObjectNode object = configMap.deepCopy();
        try {
            JsonNode status =
                    Json.MAPPER.readTree(configMap.path("data").path(KEY).asText());
            return status.isObject() ? object.set("status", status) : object;
        } catch (JsonProcessingException e) {
            return object;
        }
    }

    ObjectNode latest(String name, ObjectNode cached) {
        Written last = written.get(name);
        return last != null && last.replaced.contains(version(cached)) ? last.object : cached;
    }

    /** Drops the replies that the watches have caught up with. {@code cached} is by name. */
    void tidy(Map<String, ObjectNode> cached) {
        written.entrySet()
                .removeIf(entry -> !cached.containsKey(entry.getKey())
                        || !entry.getValue().replaced.contains(version(cached.get(entry.getKey()))));
    }

    /** Sets the fields of the status that {@code fields}, a record, has. Returns whether they are stored. */
    boolean write(String name, ObjectNode cached, Object fields) {
        ObjectNode before = latest(name, cached);
        ObjectNode status = before.path("status") instanceof ObjectNode stored ? stored.deepCopy() : Json.object();
        status.setAll(Json.tree(fields));
        if (Json.same(before.path("status"), status)) {
            return true;
        }
        boolean configMap = name.equals(MemoryRelief.NAME);
        Outcome outcome = configMap
                ? writer.ensure(RebalanceFeature.NAME, toConfigMap(before, status))
                        .get(0)
                : statusWriter
                        .write(RebalanceFeature.NAME, new StatusUpdate(Rebalancer.TYPE, before, status))
                        .orElseThrow();
        if (settings.dryRun()) {
            remember(name, before, before.deepCopy().set("status", status));
        } else if (outcome.done()) {
            remember(name, before, configMap ? fromConfigMap(outcome.object()) : outcome.object());
        } else if (outcome.result() == Outcome.Result.GONE) {
            written.remove(name);
        }
        return outcome.done() || settings.dryRun();
    }

    private void remember(String name, ObjectNode before, ObjectNode after) {
        Written last = written.get(name);
        Set<String> replaced = new HashSet<>(last == null ? Set.of() : last.replaced);
        replaced.add(version(before));
        written.put(name, new Written(replaced, after));
    }

    private static Plan toConfigMap(ObjectNode before, ObjectNode status) {
        ObjectRef ref = ResourceType.CONFIG_MAP.of(before);
        ObjectNode body = ref.skeleton();
        body.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "plimsoll");
        body.putObject("data").put(KEY, status.toPrettyString());
        String reason = "update the status of memory relief";
        return Plan.of(
                version(before).isEmpty()
                        ? new Step.Create(ref, body, reason)
                        : new Step.Patch(ref, "", Precondition.of(before), body, reason));
    }

    private static String version(ObjectNode object) {
        return object.at("/metadata/resourceVersion").asText();
    }
}
