package dev.plimsoll.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Policies that each look through every pod for an annotation that names them, and a watch on their reports. No label
 * or namespace narrows a selector, so every change concerns every policy.
 */
final class Alarms implements AutoCloseable {
    private static final String CLASSIFIER = """
            kind: Classifier
            spec:
              classifierLabels: []
              deployedResourceConstraint:
                resourceSelectors:
                - group: ""
                  version: v1
                  kind: Pod
                  evaluateCEL:
                  - {name: alarm, rule: 'has(resource.metadata.annotations) && has(resource.metadata.annotations.alarm) && resource.metadata.annotations.alarm == "NAME"'}
            """;
    private static final String HEALTH_CHECK = """
            kind: HealthCheck
            spec:
              resourceSelectors: [{group: "", version: v1, kind: Pod}]
              evaluateHealth: |
                function evaluate()
                  local entries = {}
                  for _, pod in ipairs(resources) do
                    if getAnnotation(pod, "alarm") == "NAME" then
                      table.insert(entries, {resource = pod, status = "Degraded"})
                    end
                  end
                  return {resources = entries}
                end
            """;
    private static final String EVENT_SOURCE = """
            kind: EventSource
            spec:
              resourceSelectors:
              - group: ""
                version: v1
                kind: Pod
                evaluate: 'function evaluate() return {matching = getAnnotation(obj, "alarm") == "NAME"} end'
            """;
    private static final List<String> KINDS = List.of(CLASSIFIER, HEALTH_CHECK, EVENT_SOURCE);

    private record Arrival(JsonNode spec, long nanos) {
        int alarms() {
            return spec.path("resourceStatuses").size()
                    + spec.path("matchingResources").size();
        }

        boolean matches() {
            return spec.path("match").asBoolean();
        }
    }

    private final TestCluster cluster;
    private final int policies;
    private final Watches watches;
    private final Map<String, Arrival> arrivals = new ConcurrentHashMap<>();
    private final Set<Integer> raised = ConcurrentHashMap.newKeySet();

    Alarms(TestCluster cluster, int policies) {
        this.cluster = cluster;
        this.policies = policies;
        for (int i = 0; i < policies; i++) {
            cluster.apply(("apiVersion: lib.projectsveltos.io/v1beta1\nmetadata: {name: NAME}\n" + KINDS.get(i % 3))
                    .replace("NAME", policy(i)));
        }
        watches = new Watches(cluster.api());
        for (PolicyKind kind : PolicyKind.values()) {
            watches.watch(kind.reportType(), Watches.Scope.ALL, report -> report.path("spec"))
                    .listen((before, spec) -> {
                        if (spec != null) {
                            arrivals.put(spec.path(kind.nameField()).asText(), new Arrival(spec, System.nanoTime()));
                        }
                    });
        }
    }

    static String policy(int number) {
        return "alarm-" + number;
    }

    static String pod(int number) {
        return "resident-" + number;
    }

    void raise(int pod, int policy) {
        raised.add(pod);
        annotate(pod, policy(policy));
    }

    void clear(int pod) {
        raised.remove(pod);
        annotate(pod, "null");
    }

    private void annotate(int pod, String value) {
        cluster.patch(ResourceType.POD.named("default", pod(pod)), "{metadata: {annotations: {alarm: " + value + "}}}");
    }

    int reports() {
        return arrivals.size();
    }

    boolean shown(int policy) {
        Arrival report = arrivals.get(policy(policy));
        return report.matches() || report.alarms() > 0;
    }

    /** Whether the reports hold that many alarms, dealt round the policies. A Classifier shows only that it has one. */
    boolean showAll(int dealt) {
        return IntStream.range(0, policies).allMatch(i -> {
            Arrival report = arrivals.get(policy(i));
            return report.matches() || report.alarms() == (dealt - i + policies - 1) / policies;
        });
    }

    /** When the policy's report last changed, by {@link System#nanoTime}. */
    long lastArrival(int policy) {
        return arrivals.get(policy(policy)).nanos();
    }

    /** Leaves the pods as they were and no report, for the next executable. */
    @Override
    public void close() {
        watches.close();
        List<Integer> pods = List.copyOf(raised);
        Fleet.inParallel(pods.size(), i -> clear(pods.get(i)));
        for (PolicyKind kind : PolicyKind.values()) {
            cluster.deleteAll(kind.reportType(), TestCluster.NAMESPACE);
        }
    }
}
