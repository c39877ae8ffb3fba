package dev.plimsoll.evaluation.policy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.evaluation.api.Health;
import dev.plimsoll.evaluation.api.HealthCheck;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A HealthCheck: the entries that its script returns. */
final class HealthCheckPolicy extends Policy {
    private record Entry(ObjectId object, Health health, ObjectNode status) {}

    private record Batch(List<Entry> entries, boolean again) {}

    private final ListScript<Batch> script;
    private final boolean collects;
    private final boolean independent;

    HealthCheckPolicy(HealthCheck.Spec spec, Compiler compiler) {
        super(
                compiler,
                compiler.selectors(
                        Fields.required(spec.resourceSelectors(), "spec.resourceSelectors"), "spec.resourceSelectors"));
        collects = requireNonNullElse(spec.collectResources(), false);
        independent = requireNonNullElse(spec.evaluateIndependently(), true);
        String field = "spec.evaluateHealth";
        script = new ListScript<>(
                compiler.script(Fields.required(spec.evaluateHealth(), field), field)
                        .orElseThrow(),
                this::read);
    }

    @Override
    public Result evaluate(Inventory inventory) {
        List<Candidate> objects = selectAll(inventory);
        List<Batch> batches = independent ? script.inBatches(objects) : List.of(script.whole(objects));
        List<Entry> entries =
                batches.stream().flatMap(batch -> batch.entries().stream()).toList();
        ObjectNode fields = Json.object();
        entries.forEach(entry -> fields.withArrayProperty("resourceStatuses").add(entry.status()));
        return new Result(
                fields,
                summary(entries),
                false,
                entries.stream()
                        .filter(entry -> entry.health() == Health.Degraded)
                        .map(entry -> entry.object().toString())
                        .toList(),
                batches.stream().anyMatch(Batch::again));
    }

    private static String summary(List<Entry> entries) {
        StringJoiner summary = new StringJoiner(", ").setEmptyValue("nothing to report");
        entries.stream()
                .collect(groupingBy(Entry::health, TreeMap::new, counting()))
                .descendingMap()
                .forEach((health, count) -> summary.add(count + " " + health));
        return summary.toString();
    }

    private Batch read(List<Candidate> objects, Returned result) {
        List<Entry> entries = new ArrayList<>();
        boolean again = false;
        for (Returned returned : result.tables("resources")) {
            again |= returned.flag("reEvaluate");
            if (!returned.flag("ignore")) {
                JsonNode resource = returned.object("resource");
                Entry entry = entry(ObjectId.of(resource, returned.field("resource")), returned);
                if (collects) {
                    entry.status().put("resource", Collected.base64(Collected.line(resource)));
                }
                entries.add(entry);
            }
        }
        if (objects.isEmpty() && !result.text("status").isEmpty()) {
            selectors().forEach(selector -> entries.add(entry(selector.nothing(), result)));
        }
        return new Batch(entries, again);
    }

    private static Entry entry(ObjectId object, Returned returned) {
        String word = returned.text("status");
        Health health = Arrays.stream(Health.values())
                .filter(known -> known.name().equals(word))
                .findFirst()
                .orElseThrow(() -> new PolicyException(
                        returned.field("status"),
                        "must be Healthy, Progressing, Degraded or Suspended, "
                                + (word.isEmpty()
                                        ? "but is not set"
                                        : "not \"" + Ascii.truncate(word, 40, "...") + "\"")
                                + " (for " + object + ")"));
        ObjectNode status = Json.object();
        status.set("objectRef", object.reference());
        status.put("healthStatus", word);
        String message = returned.text("message");
        if (!message.isEmpty()) {
            status.put("message", message);
        }
        return new Entry(object, health, status);
    }
}
