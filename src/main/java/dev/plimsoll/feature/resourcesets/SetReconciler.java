package dev.plimsoll.feature.resourcesets;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.api.ResourceSet.Spec;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.feature.resourcesets.DesiredState.Goal;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Finalizers;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.StatusWriter;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** One pass over one set. The set itself is written with Plimsoll's rights, its objects only with its account's. */
@ApplicationScoped
class SetReconciler {
    /** Keeps a set until its objects are removed. */
    static final String FINALIZER = "plimsoll.dev/resource-set";

    static final String SOURCE = ResourceSetsFeature.NAME;
    private static final Logger LOG = Logger.getLogger(SetReconciler.class);
    private static final int LONGEST_NOTICE = 1024;
    /** Short, as a wait takes a thread that other sets need, and the next pass goes on from where this one stops. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Api api;
    private final Writer writer;
    private final StatusWriter statusWriter;
    private final DecisionStream decisions;
    private final Settings settings;
    private final Clock clock;
    // A dry run of every object in every period would keep the cluster's admission webhooks busy for nothing, and
    // finding out why a namespace must be kept takes a list of every kind.
    private final Map<ObjectRef, Converged> converged = new ConcurrentHashMap<>();

    /** A spec, and the versions of its objects when they were last found to need no write. */
    private record Converged(String revision, Goal goal, Map<ObjectRef, Precondition> members) {}

    SetReconciler(
            Api api,
            Writer writer,
            StatusWriter statusWriter,
            DecisionStream decisions,
            Settings settings,
            Clock clock) {
        this.api = api;
        this.writer = writer;
        this.statusWriter = statusWriter;
        this.decisions = decisions;
        this.settings = settings;
        this.clock = clock;
    }

    void forget(ObjectRef set) {
        converged.remove(set);
    }

    /** Returns whether it went well; if not, the set's status says why. */
    boolean reconcile(Parsed<Spec> set, DesiredState desired) {
        if (set.terminating() && !hasFinalizer(set)) {
            return true;
        }
        SetContents contents = new SetContents(api, set);
        SetStatus status = desired.goal() == Goal.UNTOUCHED
                ? new SetStatus("Unknown", "ClassifierUnknown", desired.reason(), SetStatus.membersOf(set))
                : converge(contents, desired.goal());
        boolean release = desired.goal() == Goal.ABSENT && !status.failed();
        if (set.terminating() && status.failed() && contents.accountIsGone()) {
            // Nobody can give the rights back, and the set's namespace may be waiting for it.
            release = true;
            String message = set + " is deleted, but " + contents.account() + " is gone; these may remain: "
                    + Names.few(status.members().stream()
                            .map(ObjectRef::toString)
                            .sorted()
                            .toList());
            LOG.warn(message);
            decisions.happened(SOURCE, new Reason(set.ref(), set.uid(), true, "ObjectsLeft", message));
        }
        if (!(release && set.terminating())) {
            reread(set).ifPresent(now -> statusWriter.write(SOURCE, status.update(now, clock.instant())));
        }
        if (release) {
            setFinalizer(set, false);
        }
        return !status.failed();
    }

    private SetStatus converge(SetContents contents, Goal goal) {
        Parsed<Spec> set = contents.set();
        Set<ObjectRef> members = new HashSet<>(SetStatus.membersOf(set));
        try {
            if (goal == Goal.PRESENT && contents.accountIsGone()) {
                return SetStatus.failed("ServiceAccountMissing", contents.account() + " does not exist", members);
            }
            Converged before = new Converged(set.revision(), goal, contents.versions(members));
            boolean mayHaveUnlisted = goal == Goal.PRESENT ? !hasFinalizer(set) : members.isEmpty();
            if (mayHaveUnlisted || !before.equals(converged.get(set.ref()))) {
                converged.remove(set.ref());
                Ensurer plan = goal == Goal.PRESENT
                        ? planApply(contents, members)
                        : contents.applySet().destroy(contents.asAccount(), List.of(), contents.options());
                run(contents, plan, members);
                if (plan.plan().isEmpty() && before.members().keySet().equals(members)) {
                    converged.put(set.ref(), before);
                }
            }
            String classifier =
                    set.spec().map(Spec::when).map(ResourceSet.When::classifier).orElse("");
            return goal == Goal.PRESENT
                    ? new SetStatus("True", "Applied", "every object is as the spec asks", members)
                    : new SetStatus("True", "NotMatched", "Classifier " + classifier + " does not match", members);
        } catch (BadInputException e) {
            return SetStatus.failed("InvalidSpec", String.valueOf(e.getMessage()), members);
        } catch (ApiException | PlanException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains("cannot impersonate resource")) {
                String grant = "Plimsoll may not act as " + contents.account()
                        + ". To allow it: kubectl create rolebinding plimsoll-impersonate -n "
                        + set.ref().namespace() + " --clusterrole plimsoll-impersonate --serviceaccount "
                        + settings.namespace() + ":plimsoll";
                return SetStatus.failed("ImpersonationNotGranted", grant, members);
            }
            return SetStatus.failed(
                    goal == Goal.PRESENT ? "ApplyFailed" : "DestroyFailed",
                    message.replace("--recreate", "spec.recreate").replace("--allow-data-loss", "spec.allowDataLoss:"),
                    members);
        }
    }

    private Ensurer planApply(SetContents contents, Set<ObjectRef> members) {
        Ensurer plan = contents.applySet().apply(contents.asAccount(), contents.manifests(), contents.options());
        if (plan.blocked().isEmpty()) {
            // A set that could never be removed, for want of the right to list, must not be started.
            contents.versions(plan.applied().stream()
                    .filter(ref -> !members.contains(ref))
                    .toList());
            if (!setFinalizer(contents.set(), true)) {
                throw new PlanException("the set changed while it was being planned");
            }
        }
        return plan;
    }

    /** Updates {@code members} after each object, so that it is also right if a later one fails. */
    private void run(SetContents contents, Ensurer plan, Set<ObjectRef> members) {
        if (settings.dryRun() && plan.blocked().isEmpty()) {
            writer.ensure(SOURCE, plan.plan());
            return;
        }
        Parsed<Spec> set = contents.set();
        Api account = contents.asAccount();
        Function<Step, Outcome> write = step -> {
            boolean inventory = step instanceof Step.Patch && step.target().equals(set.ref());
            return writer.ensureThrough(inventory ? api : account, SOURCE, Plan.of(step))
                    .get(0);
        };
        Set<ObjectRef> staying = new HashSet<>();
        plan.ensure(new Client(account, write, PATIENCE, true, change -> {
            if (change.action() != Change.Action.DELETE) {
                members.add(change.target());
                staying.add(change.target());
            } else if (account.find(change.target()).isEmpty()) {
                members.remove(change.target());
            }
        }));
        members.retainAll(staying);
        publish(set, plan.changes());
    }

    private void publish(Parsed<Spec> set, List<Change> changes) {
        List<String> written = new ArrayList<>();
        ListMultimap<String, String> notices = ArrayListMultimap.create();
        for (Change change : changes) {
            if (!change.plan().isEmpty()) {
                written.add(change.action() + " " + change.target());
            }
            if (change.action() == Change.Action.KEEP) {
                notices.put("Kept", change.target() + ": " + change.note());
            }
            change.warnings().forEach(warning -> notices.put("ServerWarning", change.target() + ": " + warning));
        }
        if (!written.isEmpty()) {
            decisions.happened(SOURCE, new Reason(set.ref(), set.uid(), false, "Changed", Names.few(written)));
        }
        notices.asMap().forEach((reason, lines) -> {
            String message = Ascii.truncate(Names.few(lines), LONGEST_NOTICE, "...");
            decisions.holds(SOURCE, new Reason(set.ref(), set.uid(), true, reason, message));
        });
    }

    private static boolean hasFinalizer(Parsed<Spec> set) {
        return Finalizers.of(set.type(), set.object()).names().contains(FINALIZER);
    }

    /** False if the set has been replaced, changed or deleted since the pass began. */
    private boolean setFinalizer(Parsed<Spec> set, boolean wanted) {
        return reread(set)
                .map(now -> Finalizers.of(now.type(), now.object()).set(FINALIZER, wanted))
                .filter(plan ->
                        writer.ensure(SOURCE, plan).stream().allMatch(outcome -> outcome.done() || settings.dryRun()))
                .isPresent();
    }

    /** The pass's own writes move the resourceVersion. Empty unless the set still asks for the same. */
    private Optional<Parsed<Spec>> reread(Parsed<Spec> set) {
        return api.find(set.ref())
                .map(SetContents::parse)
                .filter(now -> now.revision().equals(set.revision()));
    }
}
