package dev.plimsoll.decide.guard;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.LabelSelector;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A valid DeletionGuard with its defaults filled in.
 *
 * @param port a number or a container port's name; empty to take it from Uniffle's annotation
 * @param maxWaitCapped whether the spec asks for a longer {@code maxWait} than the cluster allows
 */
public record Guard(
        String name,
        LabelSelector selector,
        DeletionGuard.Format format,
        String port,
        String path,
        String metric,
        DeletionGuard.OnUnknown onUnknown,
        Duration settleFor,
        Duration maxWait,
        boolean maxWaitCapped) {
    private static final int LONGEST_SPEC = 8192;
    private static final LabelSelector SHUFFLE_SERVERS =
            new LabelSelector(Map.of("uniffle.apache.org/shuffle-server", "true"), null);
    private static final String SHUFFLE_SERVICE = "uniffle.apache.org/rss-name";
    private static final String SHUFFLE_PORT = "uniffle.apache.org/metrics-server-port";
    private static final int HIGHEST_PORT = 65535;

    /** Throws a {@link BadInputException} that names the field at fault. */
    public static Guard of(JsonNode object, Duration longestWait) {
        require(
                object.path("spec").toString().length() <= LONGEST_SPEC,
                "spec: is longer than " + LONGEST_SPEC + " characters of JSON");
        DeletionGuard.Spec spec = Json.bind(object.path("spec"), DeletionGuard.Spec.class, "spec");
        DeletionGuard.Probe probe = requireNonNullElse(spec.probe(), new DeletionGuard.Probe(null, null, null, null));
        DeletionGuard.Format format = requireNonNullElse(probe.format(), DeletionGuard.Format.PROMETHEUS);
        boolean uniffle = format == DeletionGuard.Format.UNIFFLE;
        Duration maxWait = duration("spec.maxWait", requireNonNullElse(spec.maxWait(), DeletionGuard.DEFAULT_MAX_WAIT));
        Guard guard = new Guard(
                object.at("/metadata/name").asText(),
                requireNonNullElse(spec.selector(), LabelSelector.ALL),
                format,
                object.at("/spec/probe/port").asText(""),
                requireNonNullElse(probe.path(), uniffle ? "/metrics/server" : "/metrics"),
                requireNonNullElse(probe.metric(), uniffle ? "app_num_with_node" : ""),
                requireNonNullElse(spec.onUnknown(), DeletionGuard.OnUnknown.DENY),
                duration("spec.settleFor", requireNonNullElse(spec.settleFor(), DeletionGuard.DEFAULT_SETTLE_FOR)),
                Comparators.min(maxWait, longestWait),
                maxWait.compareTo(longestWait) > 0);
        require(uniffle || spec.selector() != null, "spec.selector: is required; {} selects every pod");
        guard.selector.check("spec.selector");
        require(
                (uniffle && guard.port.isEmpty())
                        || portNumber(guard.port).isPresent()
                        || guard.port.matches("(?=.*[a-z])[a-z0-9-]{1,15}"),
                "spec.probe.port: must be a number from 1 to 65535, or the name of a container port");
        require(guard.path.matches(DeletionGuard.PATH), "spec.probe.path: must start with / and be URL-encoded");
        require(
                guard.metric.matches(DeletionGuard.METRIC_NAME),
                "spec.probe.metric: must be a metric's name, with no labels");
        return guard;
    }

    private static Duration duration(String field, String text) {
        try {
            return Durations.parse(text);
        } catch (BadInputException e) {
            throw new BadInputException(field + ": " + e.getMessage(), e);
        }
    }

    /** Whether it holds a pod that cannot be asked. */
    public boolean holdsUnknown() {
        return onUnknown == DeletionGuard.OnUnknown.DENY && !maxWait.isZero();
    }

    /** With format Uniffle, only the pods that Uniffle's own webhook would probe. */
    public boolean selects(Map<String, String> labels, Map<String, String> annotations) {
        return selector.matches(labels)
                && formatSelector().matches(labels)
                && requiredAnnotations().stream()
                        .noneMatch(key -> annotations.getOrDefault(key, "").isEmpty());
    }

    List<LabelSelector.Requirement> labelRequirements() {
        return Stream.of(selector, formatSelector())
                .flatMap(each -> each.requirements().stream())
                .toList();
    }

    private LabelSelector formatSelector() {
        return format == DeletionGuard.Format.UNIFFLE ? SHUFFLE_SERVERS : LabelSelector.ALL;
    }

    /** Those that a selected pod must carry, with any value but the empty one. */
    List<String> requiredAnnotations() {
        if (format != DeletionGuard.Format.UNIFFLE) {
            return List.of();
        }
        return port.isEmpty() ? List.of(SHUFFLE_SERVICE, SHUFFLE_PORT) : List.of(SHUFFLE_SERVICE);
    }

    /** Empty if the pod has no such port. */
    public Optional<Integer> portOf(PodInfo pod) {
        return port.isEmpty()
                ? portNumber(pod.annotations().getOrDefault(SHUFFLE_PORT, ""))
                : portNumber(port)
                        .or(() -> Optional.ofNullable(pod.shape().namedPorts().get(port)));
    }

    public String noPort() {
        return port.isEmpty()
                ? "its annotation " + SHUFFLE_PORT + " is not a port number"
                : "it has no port named " + port;
    }

    private static Optional<Integer> portNumber(String text) {
        return Optional.ofNullable(Ints.tryParse(text)).filter(number -> number > 0 && number <= HIGHEST_PORT);
    }
}
