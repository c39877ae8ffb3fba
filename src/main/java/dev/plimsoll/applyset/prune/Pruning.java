package dev.plimsoll.applyset.prune;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.applyset.objects.ApplyOrder;
import dev.plimsoll.applyset.objects.KeepMarker;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Precondition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Removes members stage by stage, so that an operator outlasts the objects that it must finalize. It keeps what is
 * marked to be kept, and a Namespace or CRD that would take other objects with it.
 */
public final class Pruning implements Destroyer {
    /**
     * What the removals of one pass share.
     *
     * @param reason why members go, or empty
     * @param needed containers of objects that stay in the set
     * @param going the UIDs of all that may go with a container
     * @param inventoryNamespace goes last, and only if nothing is left to record
     */
    public record Rules(
            ApplyOptions options,
            String reason,
            Set<ObjectRef> needed,
            Set<String> going,
            ObjectRef inventoryNamespace) {}

    private final Rules rules;
    private final List<List<SetObject>> stages;
    private final boolean awaitLastStage;
    private final Map<ObjectRef, Removal> removals = new LinkedHashMap<>();
    private final Set<ObjectRef> gone = new HashSet<>();

    public Pruning(Api api, Rules rules, List<SetObject> members, boolean awaitLastStage) {
        this.rules = rules;
        this.awaitLastStage = awaitLastStage;
        Predicate<SetObject> last = member -> member.ref().equals(rules.inventoryNamespace());
        stages = new ArrayList<>(ApplyOrder.stagesForRemoving(
                members.stream().filter(last.negate()).toList()));
        stages.add(members.stream().filter(last).toList());
        stages.forEach(stage -> stage.forEach(member -> decide(api, member, this::keptOnRecord)));
    }

    /** Those that nothing about themselves keeps. */
    public static List<SetObject> unprotected(List<SetObject> members, ApplyOptions options) {
        return members.stream()
                .filter(member -> !options.keep().test(member.ref())
                        && KeepMarker.on(member.body()).isEmpty())
                .toList();
    }

    private void decide(Api api, SetObject member, Supplier<List<ObjectRef>> onRecord) {
        Optional<String> why = whyKeep(api, member, onRecord);
        removals.put(member.ref(), new Removal(member, why.isPresent(), why.orElse(rules.reason())));
    }

    private Optional<String> whyKeep(Api api, SetObject member, Supplier<List<ObjectRef>> onRecord) {
        ObjectRef ref = member.ref();
        if (rules.needed().contains(ref)) {
            return Optional.of("it left the set, but the set still has objects that need it");
        }
        if (rules.options().keep().test(ref)) {
            return Optional.of("");
        }
        if (member.terminating()) {
            return Optional.empty();
        }
        return KeepMarker.on(member.body())
                .map(KeepMarker::reason)
                .or(() -> SetObject.isContainer(ref) && !rules.options().purge()
                        ? new ForeignContents(api, rules.going()).whyKeep(member)
                        : Optional.empty())
                .or(() -> ref.equals(rules.inventoryNamespace())
                                && !onRecord.get().stream().allMatch(ref::equals)
                        ? Optional.of("it holds the inventory of the objects that remain")
                        : Optional.empty());
    }

    @Override
    public List<Change> changes() {
        return Destroyer.all(List.copyOf(removals.values())).changes();
    }

    @Override
    public void destroy(Client client) {
        Api api = client.api();
        Map<ObjectRef, String> deleted = new LinkedHashMap<>();
        for (List<SetObject> stage : stages) {
            if (toDelete(stage).findAny().isPresent()) {
                await(client, deleted);
            }
            if (client.awaitDeletions()
                    && toDelete(stage)
                            .anyMatch(member -> member.ref().type().group().equals("apps"))) {
                awaitDependents(client);
            }
            // The waits may have been long, and somebody may have moved in meanwhile.
            toDelete(stage)
                    .filter(member -> SetObject.isContainer(member.ref()) && exists(api, member))
                    .forEach(member -> decide(api, member, () -> remaining(api)));
            Destroyer.all(stage.stream().map(this::removalOf).toList()).destroy(client);
            toDelete(stage).forEach(member -> deleted.put(member.ref(), member.uid()));
        }
        if (awaitLastStage) {
            await(client, deleted);
        }
    }

    private void await(Client client, Map<ObjectRef, String> deleted) {
        if (client.awaitDeletions()) {
            client.waits().untilGone(deleted);
            gone.addAll(deleted.keySet());
            deleted.clear();
        }
    }

    /** What a deleted custom resource owned is collected after it has gone, and may need the operator too. */
    private void awaitDependents(Client client) {
        ForeignContents contents = new ForeignContents(client.api(), Set.of());
        removals.values().stream()
                .map(Removal::member)
                .filter(member -> member.ref().type().equals(ResourceType.CRD))
                .forEach(definition -> client.waits().untilGone(contents.beingFinalized(definition)));
    }

    /** What the inventory must go on listing if every deletion takes effect. */
    public List<ObjectRef> keptOnRecord() {
        return members(removal ->
                removal.kept() && !rules.options().keep().test(removal.member().ref()));
    }

    /** What it must go on listing now: that, and whatever still waits for a finalizer. */
    public List<ObjectRef> remaining(Api api) {
        List<ObjectRef> terminating = members(
                removal -> !removal.kept() && !gone.contains(removal.member().ref()) && exists(api, removal.member()));
        return Stream.concat(keptOnRecord().stream(), terminating.stream()).toList();
    }

    private List<ObjectRef> members(Predicate<Removal> which) {
        return removals.values().stream()
                .filter(which)
                .map(removal -> removal.member().ref())
                .toList();
    }

    private Stream<SetObject> toDelete(List<SetObject> stage) {
        return stage.stream().filter(member -> !removalOf(member).kept());
    }

    private Removal removalOf(SetObject member) {
        return requireNonNull(removals.get(member.ref()));
    }

    private static boolean exists(Api api, SetObject member) {
        return api.find(member.ref())
                .filter(live -> Precondition.of(live).uid().equals(member.uid()))
                .isPresent();
    }
}
