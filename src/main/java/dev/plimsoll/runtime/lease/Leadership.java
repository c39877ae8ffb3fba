package dev.plimsoll.runtime.lease;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Threads;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Whether this replica runs the writing loops. */
@ApplicationScoped
public class Leadership {
    /** A lease with this holder never expires, so no replica leads until it is deleted. */
    public static final String WOUND_DOWN = "plimsoll-uninstall";

    private static final Logger LOG = Logger.getLogger(Leadership.class);

    private final Api api;
    private final Settings settings;
    private final Clock clock;
    private final String identity;
    private final ScheduledExecutorService timer = Threads.timer("lease");
    private volatile @Nullable LeaseElection election;
    private volatile boolean alone;
    private boolean led;
    private String lastProblem = "";

    public Leadership(Api api, Settings settings, Clock clock, MeterRegistry meters) {
        this.api = api;
        this.settings = settings;
        this.clock = clock;
        // In a pod HOSTNAME is the pod's name, which is how a client finds the holder.
        identity = requireNonNullElse(System.getenv("HOSTNAME"), "plimsoll") + "_" + UUID.randomUUID();
        Gauge.builder("plimsoll.leader", () -> settings.writes() && leading() ? 1 : 0)
                .description("1 on the replica that holds the lease")
                .register(meters);
    }

    /** How long after its last renewal a holder stops writing. */
    public static Duration renewDeadline(Duration leaseDuration) {
        return leaseDuration.multipliedBy(2).dividedBy(3);
    }

    /** Always true under {@code --dry-run}, which plans as a leader would; never under {@code --stateless}. */
    public boolean leading() {
        LeaseElection current = election;
        return alone || (current != null && current.leading());
    }

    /** Leads with no lease, for a role that has no right to one. Call it before the controllers start. */
    public void leadAlone() {
        alone = !settings.stateless();
    }

    public void start(Runnable onGain) {
        if (alone || !settings.writes()) {
            leadAlone();
            onGain.run();
            return;
        }
        ObjectRef lease = ResourceType.LEASE.named(settings.namespace(), settings.leaseName());
        LeaseElection started = new LeaseElection(api, lease, identity, settings.leaseDuration(), clock);
        election = started;
        long pauseMillis = settings.leaseDuration().toMillis() / 10;
        var unused = timer.scheduleWithFixedDelay(() -> round(started, onGain), 0, pauseMillis, TimeUnit.MILLISECONDS);
    }

    private void round(LeaseElection current, Runnable onGain) {
        try {
            current.round();
            lastProblem = "";
        } catch (RuntimeException | VirtualMachineError e) {
            // A periodic task that throws is never run again.
            String problem = String.valueOf(e.getMessage());
            boolean lostRace = e instanceof ApiException refused && refused.conflict();
            if (!lostRace && !problem.equals(lastProblem) && !timer.isShutdown()) {
                LOG.warnf("cannot take or renew the lease: %s", problem);
            }
            lastProblem = problem;
        }
        if (led != current.leading()) {
            led = !led;
            LOG.info(led ? "took the lease as " + identity : "lost the lease; writes have stopped");
            onGain.run();
        }
    }

    public void stop() {
        alone = false;
        timer.shutdownNow();
        LeaseElection current = election;
        election = null;
        if (current != null) {
            try {
                current.release();
            } catch (ApiException e) {
                LOG.infof("could not hand the lease over, so it will expire: %s", e.getMessage());
            }
        }
    }
}
