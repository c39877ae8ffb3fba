package dev.plimsoll.cli;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import dev.plimsoll.runtime.write.Uninstaller;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs the features' {@link Uninstaller}s. */
final class TakeBack {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    private final Api api;
    private final String namespace;
    private final List<Uninstaller> parts;
    private final Predicate<ResourceType> purged;
    private final Duration timeout;
    private final Consumer<Change> progress;
    private final List<Change> done = new ArrayList<>();

    TakeBack(
            Api api,
            String namespace,
            List<Uninstaller> parts,
            Predicate<ResourceType> purged,
            Duration timeout,
            Consumer<Change> progress) {
        this.api = api;
        this.namespace = namespace;
        this.parts = parts.stream()
                .sorted(Comparator.comparingInt(Uninstaller::order))
                .toList();
        this.purged = purged;
        this.timeout = timeout;
        this.progress = progress;
    }

    List<String> obstacles() {
        return parts.stream()
                .flatMap(part -> part.obstacles(api, namespace).stream())
                .toList();
    }

    Plan preview(boolean replicasRun) {
        return Plan.concat(parts.stream().map(part -> plan(part, replicasRun)).toList());
    }

    /** Each part is finished before the next starts. */
    void run(boolean replicasRun) {
        parts.forEach(part -> converge(() -> plan(part, replicasRun)));
    }

    List<Change> done() {
        return List.copyOf(done);
    }

    /** A running replica needs its certificate and its notes, and makes them again with or without the lease. */
    private Plan plan(Uninstaller part, boolean replicasRun) {
        return new Plan(part.plan(api, namespace, purged).steps().stream()
                .filter(step -> !(replicasRun && ownWorkingObject(step.target())))
                .toList());
    }

    private boolean ownWorkingObject(ObjectRef ref) {
        return ref.namespace().equals(namespace)
                && (ref.type().equals(ResourceType.SECRET) || ref.type().equals(ResourceType.LEASE));
    }

    /** Plans and writes until there is nothing left to write, which is how a conflict is retried. */
    void converge(Supplier<Plan> planner) {
        Stopwatch sinceProgress = Stopwatch.createStarted();
        Duration pause = FIRST_PAUSE;
        Set<String> written = new HashSet<>();
        for (Plan plan = planner.get(); !plan.isEmpty(); plan = planner.get()) {
            if (sinceProgress.elapsed().compareTo(timeout) > 0) {
                throw new PlanException("timed out, as something keeps changing "
                        + Names.few(plan.steps().stream()
                                .map(step -> step.target().toString())
                                .distinct()
                                .toList()));
            }
            for (Step step : plan.steps()) {
                if (write(step) && written.add(step.describe())) {
                    sinceProgress.reset().start();
                    Change change = Installation.change(step);
                    done.add(change);
                    progress.accept(change);
                }
            }
            Uninterruptibles.sleepUninterruptibly(pause);
            pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
        }
    }

    private boolean write(Step step) {
        Outcome outcome = new StepRunner(api).run(step);
        if (outcome.result() == Outcome.Result.FAILED) {
            throw new PlanException(
                    "could not " + step.describe() + ": " + outcome.problem() + "\nRun uninstall again to finish.");
        }
        return outcome.done();
    }
}
