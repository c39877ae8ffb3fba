package dev.plimsoll.runtime.loop;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.lease.Freshness;
import dev.plimsoll.runtime.lease.Leadership;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.scheduler.Scheduled;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.inject.Instance;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Starts, ticks and stops every enabled {@link Controller}. Only the serving commands call it. */
@ApplicationScoped
public class Controllers {
    private static final Duration LAST_WRITES = Duration.ofSeconds(8);

    private final Instance<Controller> all;
    private final Settings settings;
    private final Leadership leadership;
    private final Freshness freshness;
    private final MeterRegistry meters;
    private volatile List<ControlLoop> loops = List.of();
    private volatile boolean running;

    public Controllers(
            Instance<Controller> all,
            Settings settings,
            Leadership leadership,
            Freshness freshness,
            MeterRegistry meters) {
        this.all = all;
        this.settings = settings;
        this.leadership = leadership;
        this.freshness = freshness;
        this.meters = meters;
    }

    public void start() {
        loops = all.stream()
                .filter(controller -> controller.enabled(settings))
                .map(controller -> new ControlLoop(controller, leadership::leading, meters))
                .toList();
        loops.forEach(loop -> loop.controller().start(loop::wake));
        running = true;
        loops.forEach(ControlLoop::start);
        leadership.start(() -> loops.forEach(ControlLoop::wake));
    }

    @Scheduled(every = "${plimsoll.tick:off}")
    void tick() {
        loops.stream().filter(loop -> loop.controller().needsTick()).forEach(ControlLoop::wake);
    }

    /** What each controller that cannot answer yet is waiting for. Empty when this replica is ready. */
    public Map<String, String> waitingFor() {
        if (!running) {
            return Map.of("controllers", "not running");
        }
        Map<String, String> waiting = new TreeMap<>();
        for (ControlLoop loop : loops) {
            loop.controller()
                    .waitingFor()
                    .ifPresent(what -> waiting.put(loop.controller().name(), what));
        }
        return waiting;
    }

    /** What has stopped working for good. Empty while this replica is live. */
    Map<String, String> dead() {
        Map<String, String> dead = new TreeMap<>();
        loops.stream()
                .filter(loop -> loop.dead() && running)
                .forEach(loop -> dead.put(loop.controller().name(), "its loop has died"));
        Threads.fatalError()
                .ifPresent(error ->
                        dead.put("threads", "a task died of " + error.getClass().getName()));
        return dead;
    }

    /** On a signal Quarkus closes the connections without waiting for the command, so the hand-over must come first. */
    void shuttingDown(@Observes(notifyObserver = Reception.IF_EXISTS) ShutdownEvent event) {
        stop();
    }

    /** Stops writing first, then hands the lease over. */
    public synchronized void stop() {
        if (running) {
            running = false;
            boolean led = settings.writes() && leadership.leading();
            loops.forEach(ControlLoop::stop);
            leadership.stop();
            if (led && !freshness.awaitSuccessor()) {
                announceStop();
            }
        }
    }

    private void announceStop() {
        ExecutorService threads = Executors.newCachedThreadPool(Threads.named("stopping"));
        loops.forEach(loop -> threads.execute(loop.controller()::lastLeaderStopped));
        threads.shutdown();
        var unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, LAST_WRITES);
    }
}
