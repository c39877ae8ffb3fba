package dev.plimsoll.replay;

import dev.plimsoll.decide.overcommit.size.Scale;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Nodes that an endless backlog keeps full. Each node has a queue of its own, drawn from the seed, so every policy is
 * offered the same pods in the same order. A pod uses what its workload used at that time, and none is ever evicted.
 */
final class Pool {
    private static final long UNIT = 1000;
    private static final List<Long> POD_SIZES = List.of(UNIT / 2, UNIT, 2 * UNIT, 4 * UNIT);

    private record Pod(long request, Trace.Workload workload, long end) {}

    private final Trace trace;
    private final Scenario scenario;
    private final List<List<Trace.Workload>> running;

    Pool(Trace trace, Scenario scenario) {
        this.trace = trace;
        this.scenario = scenario;
        running = trace.running();
    }

    Tally run(Supplier<RatioPolicy> policies) {
        Tally tally = new Tally(trace, scenario.nodes());
        SplittableRandom seeds = new SplittableRandom(scenario.seed());
        for (int node = 0; node < scenario.nodes(); node++) {
            runNode(policies.get(), seeds.split(), tally);
        }
        return tally;
    }

    private void runNode(RatioPolicy policy, SplittableRandom backlog, Tally tally) {
        long real = scenario.nodeSize() * UNIT;
        double meanLifetime =
                (double) Duration.ofMinutes(scenario.meanLifetimeMinutes()).toMillis()
                        / trace.step().toMillis();
        List<Pod> pods = new ArrayList<>();
        long waiting = size(backlog);
        for (int interval = 0; interval < trace.intervals(); interval++) {
            int now = interval;
            pods.removeIf(pod -> pod.end <= now);
            long requested = 0;
            for (Pod pod : pods) {
                requested += pod.request;
            }
            // A node above its target is tainted, so it admits nothing until enough pods have left.
            BigDecimal ratio = policy.ratio();
            long target = new Scale(ratio, 0, true).target(real);
            List<Trace.Workload> choice = running.get(now);
            while (!choice.isEmpty() && requested + waiting <= target) {
                Trace.Workload workload = choice.get((int) (backlog.nextDouble() * choice.size()));
                long lifetime = 1 + (long) (-meanLifetime * Math.log(1 - backlog.nextDouble()));
                pods.add(new Pod(waiting, workload, Math.min(now + lifetime, workload.end())));
                requested += waiting;
                waiting = size(backlog);
            }
            double used = 0;
            for (Pod pod : pods) {
                used += pod.request * pod.workload.use(now);
            }
            policy.observe(
                    Instant.EPOCH.plus(trace.step().multipliedBy(now + 1L)), used / real, (double) requested / real);
            tally.add(
                    now, (double) requested / real, used / real, policy.ratio().compareTo(ratio) != 0);
        }
    }

    private static long size(SplittableRandom backlog) {
        return POD_SIZES.get(backlog.nextInt(POD_SIZES.size()));
    }
}
