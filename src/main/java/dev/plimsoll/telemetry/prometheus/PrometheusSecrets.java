package dev.plimsoll.telemetry.prometheus;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.telemetry.SourceException;

/** The Secrets that MetricSources name. Until one does, the right to read them is not needed. */
final class PrometheusSecrets {
    private static final String LABEL = "plimsoll.dev/metric-source";

    private final String namespace;
    private final Watch<PrometheusCredentials> secrets;

    PrometheusSecrets(Watches watches, String namespace) {
        this.namespace = namespace;
        secrets = watches.prepare(
                ResourceType.SECRET, new Watches.Scope(namespace, LABEL, ""), PrometheusCredentials::of);
    }

    void onChange(Runnable action) {
        secrets.onChange(action);
    }

    void startFor(MetricSource.Prometheus spec) {
        if (spec.secretName() != null) {
            secrets.start();
        }
    }

    boolean ready(MetricSource.Prometheus spec) {
        return spec.secretName() == null || secrets.state() != Watch.State.LOADING;
    }

    /** Throws a {@link SourceException} if its Secret is missing or wrong. */
    PrometheusServer serverOf(MetricSource.Prometheus spec) {
        String name = requireNonNullElse(spec.secretName(), "");
        if (name.isEmpty()) {
            return PrometheusServer.of(spec, PrometheusCredentials.NONE);
        }
        ObjectRef ref = ResourceType.SECRET.named(namespace, name);
        PrometheusCredentials credentials = secrets.get(ref.key())
                .orElseThrow(() -> new SourceException(
                        secrets.problem().isEmpty()
                                ? "there is no " + ref + " with the label " + LABEL
                                : secrets.problem()));
        try {
            return PrometheusServer.of(spec, credentials);
        } catch (BadInputException e) {
            throw new SourceException(ref + ": " + e.getMessage());
        }
    }
}
