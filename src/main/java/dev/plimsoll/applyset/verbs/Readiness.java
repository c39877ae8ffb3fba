package dev.plimsoll.applyset.verbs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ResourceType;
import java.util.Optional;
import java.util.function.Function;

/** Whether an object has done what it was applied for, by its own status for its present generation. */
public record Readiness(State state, String detail) {
    private static final Readiness READY = new Readiness(State.READY, "ready");

    public enum State {
        READY,
        WAITING,
        /** Waiting longer will not help. */
        FAILED
    }

    /** A kind with nothing to wait for is ready by existing. */
    public static Readiness of(ResourceType type, JsonNode object) {
        return switch (GroupKind.of(type).toString()) {
            case "Deployment.apps" -> observed(object, Readiness::deployment);
            case "StatefulSet.apps" -> observed(object, Readiness::statefulSet);
            case "DaemonSet.apps" -> observed(object, Readiness::daemonSet);
            case "Job.batch" -> job(object);
            case "Pod" -> pod(object);
            case "CustomResourceDefinition.apiextensions.k8s.io" -> definition(object);
            default -> READY;
        };
    }

    static Readiness waiting(String detail) {
        return new Readiness(State.WAITING, detail);
    }

    private static Readiness observed(JsonNode object, Function<JsonNode, Readiness> rule) {
        return count(object, "observedGeneration")
                        < object.at("/metadata/generation").asLong()
                ? waiting("its controller has not seen the change yet")
                : rule.apply(object);
    }

    private static Readiness deployment(JsonNode object) {
        long wanted = object.at("/spec/replicas").asLong(1);
        long old = count(object, "replicas") - count(object, "updatedReplicas");
        return condition(object, "Progressing", "False")
                .filter(stalled -> stalled.path("reason").asText().equals("ProgressDeadlineExceeded"))
                .map(Readiness::failed)
                .or(() -> shortOf(object, "updatedReplicas", wanted, "updated"))
                .or(() -> old > 0 ? Optional.of(waiting(old + " old pods remain")) : Optional.empty())
                .or(() -> shortOf(object, "availableReplicas", wanted, "available"))
                .orElse(READY);
    }

    private static Readiness statefulSet(JsonNode object) {
        long wanted = object.at("/spec/replicas").asLong(1);
        long partition =
                object.at("/spec/updateStrategy/rollingUpdate/partition").asLong();
        return shortOf(object, "updatedReplicas", rolls(object) ? wanted - partition : 0, "updated")
                .or(() -> shortOf(object, "readyReplicas", wanted, "ready"))
                .orElse(count(object, "replicas") > wanted ? waiting("surplus pods remain") : READY);
    }

    private static Readiness daemonSet(JsonNode object) {
        long wanted = count(object, "desiredNumberScheduled");
        return shortOf(object, "updatedNumberScheduled", rolls(object) ? wanted : 0, "updated")
                .or(() -> shortOf(object, "numberAvailable", wanted, "available"))
                .orElse(READY);
    }

    private static Readiness job(JsonNode object) {
        return condition(object, "Failed", "True")
                .or(() -> condition(object, "FailureTarget", "True"))
                .map(Readiness::failed)
                .or(() -> condition(object, "Complete", "True").map(complete -> READY))
                .orElse(waiting(object.at("/spec/suspend").asBoolean() ? "it is suspended" : "it has not finished"));
    }

    private static Readiness pod(JsonNode object) {
        String phase = object.at("/status/phase").asText();
        if (phase.equals("Failed")) {
            return new Readiness(State.FAILED, object.at("/status/message").asText("its phase is Failed"));
        }
        return phase.equals("Succeeded") || condition(object, "Ready", "True").isPresent()
                ? READY
                : waiting("it is not ready");
    }

    private static Readiness definition(JsonNode object) {
        return condition(object, "Established", "True")
                .map(established -> READY)
                .or(() -> condition(object, "NamesAccepted", "False").map(Readiness::failed))
                .orElse(waiting("it is not served yet"));
    }

    private static boolean rolls(JsonNode object) {
        return !object.at("/spec/updateStrategy/type").asText().equals("OnDelete");
    }

    private static Optional<Readiness> shortOf(JsonNode object, String field, long wanted, String what) {
        long have = count(object, field);
        return have < wanted ? Optional.of(waiting(have + " of " + wanted + " pods are " + what)) : Optional.empty();
    }

    private static long count(JsonNode object, String field) {
        return object.path("status").path(field).asLong();
    }

    private static Optional<JsonNode> condition(JsonNode object, String type, String status) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(type)
                        && condition.path("status").asText().equals(status))
                .findFirst();
    }

    private static Readiness failed(JsonNode condition) {
        return new Readiness(
                State.FAILED,
                condition.path("message").asText(condition.path("reason").asText("no reason was given")));
    }
}
