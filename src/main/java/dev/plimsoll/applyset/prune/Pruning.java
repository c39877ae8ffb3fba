package dev.plimsoll.applyset.prune;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.applyset.objects.Adapter;
import dev.plimsoll.applyset.objects.ApplyOrder;
import dev.plimsoll.applyset.objects.KeepMarker;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.Monitor;
import dev.plimsoll.applyset.verbs.WebhookRetry;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Precondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Removes members stage by stage, so that an operator outlasts the objects that it must finalize. It keeps what is
 * marked to be kept, and a Namespace or CRD that would take other objects with it.
 */
public final class Pruning implements Ensurer {
    /**
     * What the removals of one pass share.
     *
     * @param reason why members go, or empty
     * @param needed containers of objects that stay in the set
     * @param going the UIDs of all that may go with a container
     * @param home the inventory's namespace, which goes last and only if nothing is left to record
     */
    public record Rules(
            ApplyOptions options, String reason, Set<ObjectRef> needed, Set<String> going, ObjectRef home) {}

    private final Rules rules;
    private final List<List<SetObject>> stages;
    private final boolean awaitLastStage;
    private final Map<ObjectRef, Destroyer> deletions = new HashMap<>();
    private final Map<ObjectRef, String> kept = new HashMap<>();
    private final Set<ObjectRef> gone = new HashSet<>();

    public Pruning(Api api, Rules rules, List<SetObject> members, boolean awaitLastStage) {
        this.rules = rules;
        this.awaitLastStage = awaitLastStage;
        stages = new ArrayList<>(ApplyOrder.stagesForRemoving(
                members.stream().filter(member -> !isHome(member)).toList()));
        members.stream().filter(this::isHome).forEach(home -> stages.add(List.of(home)));
        members()
                .forEach(member -> whyKeep(api, member, this::keepsAnyOnRecord)
                        .ifPresentOrElse(
                                why -> kept.put(member.ref(), why),
                                () -> deletions.put(
                                        member.ref(),
                                        Adapter.destroying(rules.reason()).adapt(Monitor.quiet(), member))));
    }

    /** The UIDs of those that nothing about themselves keeps. */
    public static Set<String> unprotected(List<SetObject> members, ApplyOptions options) {
        return members.stream()
                .filter(member -> !options.keep().test(member.ref())
                        && KeepMarker.on(member.body()).isEmpty())
                .map(Pruning::uid)
                .collect(toSet());
    }

    private Optional<String> whyKeep(Api api, SetObject member, BooleanSupplier othersRemain) {
        ObjectRef ref = member.ref();
        if (rules.needed().contains(ref)) {
            return Optional.of("it left the set, but the set still has objects that need it");
        }
        if (rules.options().keep().test(ref)) {
            return Optional.of("");
        }
        if (member.body().path("metadata").has("deletionTimestamp")) {
            return Optional.empty();
        }
        return KeepMarker.on(member.body())
                .map(KeepMarker::reason)
                .or(() -> SetObject.isContainer(ref) && !rules.options().purge()
                        ? new ForeignContents(api, rules.going()).whyKeep(member)
                        : Optional.empty())
                .or(() -> isHome(member) && othersRemain.getAsBoolean()
                        ? Optional.of("it holds the inventory of the objects that remain")
                        : Optional.empty());
    }

    @Override
    public List<Change> changes() {
        return members().flatMap(member -> changesOf(member.ref()).stream()).toList();
    }

    private List<Change> changesOf(ObjectRef ref) {
        String why = kept.get(ref);
        return why == null
                ? requireNonNull(deletions.get(ref)).changes()
                : List.of(Change.withoutWrite(ref, Action.KEEP, why, List.of()));
    }

    @Override
    public void ensure(Client client) {
        Map<ObjectRef, String> deleted = new LinkedHashMap<>();
        for (List<SetObject> stage : stages) {
            if (stage.stream().anyMatch(member -> !kept.containsKey(member.ref()))) {
                await(client, deleted);
            }
            for (SetObject member : stage) {
                if (remove(client, member)) {
                    deleted.put(member.ref(), uid(member));
                }
            }
        }
        if (awaitLastStage) {
            await(client, deleted);
        }
    }

    private boolean remove(Client client, SetObject member) {
        ObjectRef ref = member.ref();
        // The waits may have been long, and somebody may have moved in meanwhile.
        if (SetObject.isContainer(ref) && !kept.containsKey(ref) && exists(client.api(), member)) {
            whyKeep(client.api(), member, () -> remaining(client.api()).stream().anyMatch(other -> !other.equals(ref)))
                    .ifPresent(why -> kept.put(ref, why));
        }
        if (kept.containsKey(ref)) {
            changesOf(ref).forEach(client.progress());
            return false;
        }
        new WebhookRetry(new Destroyer.Absent(requireNonNull(deletions.get(ref)))).ensure(client);
        return true;
    }

    private void await(Client client, Map<ObjectRef, String> deleted) {
        if (client.awaitDeletions()) {
            client.waits().untilGone(deleted);
            gone.addAll(deleted.keySet());
            deleted.clear();
        }
    }

    /** What the inventory must go on listing if every deletion takes effect. */
    public List<ObjectRef> keptOnRecord() {
        return kept.keySet().stream().filter(rules.options().keep().negate()).toList();
    }

    private boolean keepsAnyOnRecord() {
        return !keptOnRecord().isEmpty();
    }

    /** What it must go on listing now: that, and whatever finalizers still hold. */
    public List<ObjectRef> remaining(Api api) {
        Stream<ObjectRef> lingering = members()
                .filter(member ->
                        !kept.containsKey(member.ref()) && !gone.contains(member.ref()) && exists(api, member))
                .map(SetObject::ref);
        return Stream.concat(keptOnRecord().stream(), lingering).toList();
    }

    private Stream<SetObject> members() {
        return stages.stream().flatMap(List::stream);
    }

    private boolean isHome(SetObject member) {
        return member.ref().equals(rules.home());
    }

    private static boolean exists(Api api, SetObject member) {
        return api.find(member.ref())
                .filter(live -> Precondition.of(live).uid().equals(uid(member)))
                .isPresent();
    }

    private static String uid(SetObject member) {
        return Precondition.of(member.body()).uid();
    }
}
