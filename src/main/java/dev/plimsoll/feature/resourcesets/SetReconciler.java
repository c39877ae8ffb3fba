package dev.plimsoll.feature.resourcesets;

import com.google.common.base.Ascii;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.feature.resourcesets.DesiredState.Goal;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** One pass over one set. The set itself is written with Plimsoll's rights, its objects only with its account's. */
@ApplicationScoped
class SetReconciler {
    static final String SOURCE = "resourcesets";
    private static final int LONGEST_NOTICE = 1024;
    /** Short, as a wait holds a thread that other sets need, and the next pass goes on from where this one stops. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Api api;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final Settings settings;
    private final Clock clock;
    // A dry run of every object in every period would keep the cluster's admission webhooks busy for nothing.
    private final Map<ObjectRef, Converged> converged = new ConcurrentHashMap<>();

    /** A spec, and the versions of its objects when they were last found to need no write. */
    private record Converged(String revision, Goal goal, Map<ObjectRef, Precondition> members) {}

    SetReconciler(Api api, Writer writer, DecisionStream decisionStream, Settings settings, Clock clock) {
        this.api = api;
        this.writer = writer;
        this.decisionStream = decisionStream;
        this.settings = settings;
        this.clock = clock;
    }

    void forget(ObjectRef set) {
        converged.remove(set);
    }

    /** Returns whether it went well; if not, the set's status says why. */
    boolean reconcile(StoredSet set, DesiredState intent) {
        if (set.deleting() && !set.hasFinalizer()) {
            return true;
        }
        SetStatus report =
                switch (intent.goal()) {
                    case UNTOUCHED -> new SetStatus("Unknown", "ClassifierUnknown", intent.reason(), set.held());
                    case PRESENT, ABSENT -> converge(set, intent.goal());
                };
        boolean release = intent.goal() == Goal.ABSENT && !report.failed();
        if (set.deleting() && report.failed() && accountIsGone(set)) {
            // Nobody can give the rights back, and the set's namespace may be waiting for it.
            release = true;
            List<String> left =
                    report.held().stream().map(ObjectRef::toString).sorted().toList();
            String message =
                    set + " is deleted, but " + set.account() + " is gone; these may remain: " + Names.few(left);
            Logger.getLogger(SetReconciler.class).warn(message);
            event(set, true, "ObjectsLeft", message);
        }
        if (!(release && set.deleting())) {
            update(set, now -> report.statusOf(now, clock.instant()));
        }
        if (release) {
            update(set, now -> now.finalizer(false));
        }
        return !report.failed();
    }

    private SetStatus converge(StoredSet set, Goal goal) {
        Set<ObjectRef> held = new HashSet<>(set.held());
        try {
            return goal == Goal.PRESENT ? ensure(set, held) : destroy(set, held);
        } catch (BadInputException e) {
            return SetStatus.failed("InvalidSpec", String.valueOf(e.getMessage()), held);
        } catch (ApiException | PlanException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains("cannot impersonate resource")) {
                String grant = "Plimsoll may not act as " + set.account()
                        + ". To allow it: kubectl create rolebinding plimsoll-impersonate -n "
                        + set.ref().namespace() + " --clusterrole plimsoll-impersonate --serviceaccount "
                        + settings.namespace() + ":plimsoll";
                return SetStatus.failed("ImpersonationNotGranted", grant, held);
            }
            return SetStatus.failed(
                    goal == Goal.PRESENT ? "ApplyFailed" : "DestroyFailed",
                    message.replace("--recreate", "spec.recreate").replace("--allow-data-loss", "spec.allowDataLoss:"),
                    held);
        }
    }

    private SetStatus ensure(StoredSet set, Set<ObjectRef> held) {
        // The API server impersonates an account that does not exist, with whatever bindings still name it.
        if (accountIsGone(set)) {
            return SetStatus.failed("ServiceAccountMissing", set.account() + " does not exist", held);
        }
        Api account = set.asAccount(api);
        ApplySet members = set.applySet(api);
        Converged before = new Converged(set.revision(), Goal.PRESENT, Members.versions(account, members.id(), held));
        if (!before.equals(converged.get(set.ref())) || !set.hasFinalizer()) {
            converged.remove(set.ref());
            Ensurer plan = members.apply(account, set.manifests(), set.options());
            if (plan.blocked().isEmpty()) {
                // A set that could never be removed, for want of the right to list, must not be started.
                Members.versions(
                        account,
                        members.id(),
                        plan.applied().stream()
                                .filter(ref -> !held.contains(ref))
                                .toList());
                if (!update(set, now -> now.finalizer(true))) {
                    throw new PlanException("the set changed while it was being planned");
                }
            }
            run(set, account, plan, held);
            if (plan.plan().isEmpty() && before.members().keySet().equals(held)) {
                converged.put(set.ref(), before);
            }
        }
        return new SetStatus("True", "Applied", "every object is as the spec asks", held);
    }

    private SetStatus destroy(StoredSet set, Set<ObjectRef> held) {
        Api account = set.asAccount(api);
        ApplySet members = set.applySet(api);
        // Finding out why a namespace must be kept takes a list of every kind, which is too much for every period.
        Converged before = new Converged(set.revision(), Goal.ABSENT, Members.versions(account, members.id(), held));
        if (held.isEmpty() || !before.equals(converged.get(set.ref()))) {
            converged.remove(set.ref());
            Ensurer plan = members.destroy(account, List.of(), set.options());
            run(set, account, plan, held);
            if (plan.plan().isEmpty()) {
                converged.put(set.ref(), before);
            }
        }
        return new SetStatus(
                "True", "NotMatched", "Classifier " + set.classifier().orElse("") + " does not match", held);
    }

    /** Keeps {@code held} true after each object, so that it is also right if a later one fails. */
    private void run(StoredSet set, Api account, Ensurer plan, Set<ObjectRef> held) {
        if (settings.dryRun() && plan.blocked().isEmpty()) {
            writer.ensure(SOURCE, plan.plan());
            return;
        }
        Function<Step, Outcome> write = step -> {
            boolean inventory = step instanceof Step.Patch && step.target().equals(set.ref());
            return writer.ensureThrough(inventory ? api : account, SOURCE, Plan.of(step))
                    .get(0);
        };
        Set<ObjectRef> staying = new HashSet<>();
        plan.ensure(new Client(account, write, PATIENCE, true, change -> {
            if (change.action() != Change.Action.DELETE) {
                held.add(change.target());
                staying.add(change.target());
            } else if (account.find(change.target()).isEmpty()) {
                held.remove(change.target());
            }
        }));
        held.retainAll(staying);
        List<String> written = plan.changes().stream()
                .filter(change -> !change.plan().isEmpty())
                .map(change -> change.action() + " " + change.target())
                .toList();
        if (!written.isEmpty()) {
            event(set, false, "Changed", Names.few(written));
        }
        notice(
                set,
                "ServerWarning",
                plan.changes().stream()
                        .flatMap(
                                change -> change.warnings().stream().map(warning -> change.target() + ": " + warning)));
        notice(
                set,
                "Kept",
                plan.changes().stream()
                        .filter(change -> change.action() == Change.Action.KEEP)
                        .map(change -> change.target() + ": " + change.note()));
    }

    private void notice(StoredSet set, String reason, Stream<String> lines) {
        String message = Names.few(lines.toList());
        if (!message.isEmpty()) {
            decisionStream.holds(
                    SOURCE,
                    new Reason(set.ref(), set.uid(), true, reason, Ascii.truncate(message, LONGEST_NOTICE, "...")));
        }
    }

    /** Writes to the set as it is now. Returns false if it has been replaced, changed or deleted since the pass began. */
    private boolean update(StoredSet set, Function<StoredSet, Plan> change) {
        Optional<StoredSet> now = api.find(set.ref())
                .map(StoredSet::new)
                .filter(read -> read.revision().equals(set.revision()));
        return now.isPresent()
                && writer.ensure(SOURCE, change.apply(now.get())).stream()
                        .allMatch(outcome -> outcome.done() || settings.dryRun());
    }

    private boolean accountIsGone(StoredSet set) {
        return api.find(set.account())
                .map(account -> account.path("metadata").has("deletionTimestamp"))
                .orElse(true);
    }

    private void event(StoredSet set, boolean warning, String reason, String message) {
        decisionStream.happened(SOURCE, new Reason(set.ref(), set.uid(), warning, reason, message));
    }
}
