package dev.plimsoll.runtime.loop;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** While the brake is on, no pod is evicted and no ratio rises. Not knowing counts as on. */
@ApplicationScoped
public class Brake {
    private final Watch<String> pause;
    private final Instance<BrakeCause> causes;
    private final MeterRegistry meters;
    private final AtomicBoolean started = new AtomicBoolean();

    public Brake(Watches watches, Settings settings, Instance<BrakeCause> causes, MeterRegistry meters) {
        this.causes = causes;
        this.meters = meters;
        ObjectRef ref = pauseObject(settings.namespace());
        pause = watches.prepare(
                ref.type(),
                Watches.Scope.only(ref),
                object -> object.at("/data/reason").asText());
    }

    /** The ConfigMap whose presence means "paused", with an optional {@code reason}. No manifest lists it. */
    public static ObjectRef pauseObject(String namespace) {
        return ResourceType.CONFIG_MAP.named(namespace, "plimsoll-pause");
    }

    /** Call it when a controller starts, to hear of a pause at once. Other causes show at the next pass. */
    public void start(Runnable wake) {
        pause.onChange(wake).start();
        if (started.getAndSet(true)) {
            return;
        }
        causes.forEach(BrakeCause::start);
        Gauge.builder("plimsoll.brake", () -> on() ? 1 : 0)
                .description("1 while the brake is on")
                .register(meters);
    }

    public boolean on() {
        return !reasons().isEmpty();
    }

    public List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        if (!pause.current()) {
            reasons.add("it is not known whether Plimsoll is paused");
        }
        pause.values()
                .forEach(reason -> reasons.add(reason.isEmpty() ? "paused by hand" : "paused by hand: " + reason));
        causes.forEach(cause -> reasons.addAll(cause.brakeReasons()));
        return reasons;
    }
}
