package dev.plimsoll.feature.guard;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import dev.plimsoll.api.DeletionGuard;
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
        Duration maxWait) {
    private static final LabelSelector SHUFFLE_SERVERS =
            new LabelSelector(Map.of("uniffle.apache.org/shuffle-server", "true"), null);
    private static final String SHUFFLE_SERVICE = "uniffle.apache.org/rss-name";
    private static final String SHUFFLE_PORT = "uniffle.apache.org/metrics-server-port";
    private static final int HIGHEST_PORT = 65535;

    /** Throws a {@link BadInputException} that names the field at fault. */
    static Guard of(JsonNode object) {
        DeletionGuard.Spec spec = Json.bind(object.path("spec"), DeletionGuard.Spec.class, "spec");
        DeletionGuard.Probe probe = requireNonNullElse(spec.probe(), new DeletionGuard.Probe(null, null, null, null));
        DeletionGuard.Format format = requireNonNullElse(probe.format(), DeletionGuard.Format.PROMETHEUS);
        boolean uniffle = format == DeletionGuard.Format.UNIFFLE;
        Guard guard = new Guard(
                object.at("/metadata/name").asText(),
                requireNonNullElse(spec.selector(), LabelSelector.ALL),
                format,
                object.at("/spec/probe/port").asText(""),
                requireNonNullElse(probe.path(), uniffle ? "/metrics/server" : "/metrics"),
                requireNonNullElse(probe.metric(), uniffle ? "app_num_with_node" : ""),
                requireNonNullElse(spec.onUnknown(), DeletionGuard.OnUnknown.DENY),
                duration("spec.settleFor", requireNonNullElse(spec.settleFor(), DeletionGuard.DEFAULT_SETTLE_FOR)),
                duration("spec.maxWait", requireNonNullElse(spec.maxWait(), DeletionGuard.DEFAULT_MAX_WAIT)));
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

    Guard waitingAtMost(Duration longest) {
        return new Guard(
                name, selector, format, port, path, metric, onUnknown, settleFor, Comparators.min(maxWait, longest));
    }

    /** Whether it holds a pod that cannot be asked. */
    boolean holdsUnknown() {
        return onUnknown == DeletionGuard.OnUnknown.DENY && !maxWait.isZero();
    }

    /** With format Uniffle, only the pods that Uniffle's own webhook would probe. */
    boolean selects(Map<String, String> labels, Map<String, String> annotations) {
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
    Optional<Integer> portOf(Subject subject) {
        return port.isEmpty()
                ? portNumber(subject.pod().annotations().getOrDefault(SHUFFLE_PORT, ""))
                : portNumber(port)
                        .or(() -> Optional.ofNullable(
                                subject.pod().shape().namedPorts().get(port)));
    }

    String noPort() {
        return port.isEmpty()
                ? "its annotation " + SHUFFLE_PORT + " is not a port number"
                : "it has no port named " + port;
    }

    private static Optional<Integer> portNumber(String text) {
        return Optional.ofNullable(Ints.tryParse(text)).filter(number -> number > 0 && number <= HIGHEST_PORT);
    }
}
