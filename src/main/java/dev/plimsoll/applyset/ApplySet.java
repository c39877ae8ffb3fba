package dev.plimsoll.applyset;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.dryrun.Prerequisites;
import dev.plimsoll.applyset.inventory.InventoryExtension;
import dev.plimsoll.applyset.inventory.InventoryStore;
import dev.plimsoll.applyset.inventory.SetInventory;
import dev.plimsoll.applyset.objects.ApplyOrder;
import dev.plimsoll.applyset.objects.Kinds;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.prune.Pruning;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Precondition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A named set of objects, kept by Kubernetes' ApplySet convention: members carry a label, and a parent object records
 * the kinds and namespaces in which to look for them. The methods here only query; their results write.
 */
public final class ApplySet {
    private static final Logger LOG = Logger.getLogger(ApplySet.class);
    /** Of a set that a tenant writes: each kind is listed in each namespace at every pass. */
    private static final int MOST_LISTS = 2000;

    private final InventoryStore store;
    private final SetInventory lastKnown;
    private final ObjectRef inventoryNamespace;

    /** The parent is a Secret or ConfigMap, which is created and deleted with the set. */
    public ApplySet(ObjectRef parent) {
        this(parent, null, List.of());
    }

    /**
     * @param parentReader for a parent that exists in its own right, and is read with other rights than its members
     * @param lastKnown members to look for even if the parent's annotations have been wiped
     */
    public ApplySet(ObjectRef parent, @Nullable Api parentReader, Collection<ObjectRef> lastKnown) {
        store = new InventoryStore(parent, parentReader);
        this.lastKnown = SetInventory.of(lastKnown);
        inventoryNamespace = ResourceType.NAMESPACE.named(parent.namespace());
    }

    public String id() {
        return store.id();
    }

    /** What applying the manifests would do to each object, whichever set it is in. Nothing is pruned. */
    public static Ensurer preview(Api api, List<Manifest> manifests, ApplyOptions options) {
        List<SetObject> desired = parse(manifests, new Kinds(api, manifests), options);
        return new StagedApply(new Prerequisites(api, desired, List.of(), new Queried()), desired, "", options);
    }

    /** What makes the set hold exactly these manifests. */
    public Ensurer apply(Api api, List<Manifest> manifests, ApplyOptions options) {
        ObjectRef parent = store.parent();
        Kinds kinds = new Kinds(api, manifests);
        List<SetObject> desired = parse(manifests, kinds, options);
        List<ObjectRef> staying =
                new ArrayList<>(desired.stream().map(SetObject::ref).toList());
        if (staying.contains(parent)) {
            throw new BadInputException(parent + " holds the set's inventory, so it cannot be in the set; rename one");
        }
        Optional<ObjectNode> seen = store.read(api);
        SetInventory during = recordedWith(seen, staying);
        Set<ObjectRef> needed = Stream.concat(staying.stream(), Stream.of(parent))
                .flatMap(ref -> SetObject.containersOf(ref).stream())
                .collect(toSet());
        List<SetObject> left = noLongerWanted(api, kinds, seen, staying);
        left.stream().map(SetObject::ref).filter(options.keep()).forEach(staying::add);
        List<SetObject> leaving = Pruning.unprotected(left, options);
        Prerequisites prerequisites = new Prerequisites(api, desired, leaving, new Queried());

        // The inventory cannot be written before its own namespace.
        Predicate<SetObject> early = object -> seen.isEmpty() && object.ref().equals(inventoryNamespace);
        StagedApply first =
                new StagedApply(prerequisites, desired.stream().filter(early).toList(), id(), options);
        InventoryExtension extension = new InventoryExtension(
                store,
                seen,
                during,
                error -> !prerequisites
                        .of(new SetObject(parent, parent.skeleton()), error)
                        .isEmpty());
        if (first.changes().isEmpty()) {
            extension.requireAccepted(api);
        }
        StagedApply rest = new StagedApply(
                prerequisites, desired.stream().filter(early.negate()).toList(), id(), options);

        Pruning.Rules rules = new Pruning.Rules(options, "it left the set", needed, uids(leaving), inventoryNamespace);
        Pruning sooner =
                new Pruning(api, rules, left.stream().filter(rest::waitsFor).toList(), false);
        Pruning later = new Pruning(
                api,
                rules,
                left.stream().filter(member -> !rest.waitsFor(member)).toList(),
                false);
        SetInventory after = SetInventory.of(staying);
        Ensurer shrinking = store.shrinking(
                during,
                after.plus(later.keptOnRecord()),
                now -> after.plus(sooner.remaining(now)).plus(later.remaining(now)));
        return Ensurer.all(List.of(first, extension, rest.after(extension, sooner), later, shrinking));
    }

    /** A kind and namespace that cannot be listed this time is added to {@code staying}, so that it stays on record. */
    private List<SetObject> noLongerWanted(Api api, Kinds kinds, Optional<ObjectNode> seen, List<ObjectRef> staying) {
        Set<String> wanted = staying.stream().map(GroupKind::identity).collect(toSet());
        List<SetObject> members = members(api, kinds, recordedWith(seen, List.of()), (place, error) -> {
            // This very apply may be what mends the webhook.
            if (!DeadWebhook.failedConversion(error)) {
                throw error;
            }
            LOG.warnf("no %s is pruned this time: %s", place.type().kind(), error.getMessage());
            staying.add(place);
        });
        return members.stream()
                .filter(member -> !wanted.contains(GroupKind.identity(member.ref())))
                .map(member ->
                        new SetObject(kinds.afterApplying(member.ref().type()).of(member.body()), member.body()))
                .toList();
    }

    /**
     * What removes every member, and then the inventory if none is left.
     *
     * @param manifests may be empty; they widen the search, which matters if the inventory was lost
     */
    public Ensurer destroy(Api api, List<Manifest> manifests, ApplyOptions options) {
        manifests.forEach(SetObject::check);
        Kinds kinds = new Kinds(api, List.of());
        Optional<ObjectNode> seen = store.read(api);
        Set<ObjectRef> listed = new LinkedHashSet<>();
        for (Manifest manifest : manifests) {
            kinds.served(new GroupKind(manifest.group(), manifest.kind()))
                    .ifPresentOrElse(
                            type -> listed.add(SetObject.parse(manifest, type, options.namespace())
                                    .ref()),
                            () -> LOG.warn(manifest + ": " + kinds.notServed(manifest)));
        }
        SetInventory during = recordedWith(seen, listed);
        List<SetObject> members = members(api, kinds, during, (place, error) -> {
            throw error;
        });

        List<Ensurer> pass = new ArrayList<>();
        members.forEach(member -> listed.remove(member.ref()));
        listed.stream()
                .filter(ref -> api.find(ref).isPresent())
                .forEach(ref -> pass.add(Change.withoutWrite(ref, Action.KEEP, "it is not in the set", List.of())));
        Set<String> going = uids(Pruning.unprotected(members, options));
        if (store.parentReader() == null) {
            seen.ifPresent(inventory -> going.add(Precondition.of(inventory).uid()));
        }
        Pruning pruning =
                new Pruning(api, new Pruning.Rules(options, "", Set.of(), going, inventoryNamespace), members, true);
        pass.add(pruning);
        if (seen.isPresent()) {
            pass.add(store.shrinking(
                    during, SetInventory.of(pruning.keptOnRecord()), now -> SetInventory.of(pruning.remaining(now))));
        }
        return Ensurer.all(pass);
    }

    private SetInventory recordedWith(Optional<ObjectNode> seen, Collection<ObjectRef> more) {
        SetInventory all = SetInventory.recordedOn(seen).plus(lastKnown).plus(more);
        int kinds = all.kinds().size();
        int namespaces = all.namespaces().size();
        if (store.parentReader() != null && (long) kinds * Math.max(1, namespaces) > MOST_LISTS) {
            throw new BadInputException("%s has %d kinds in %d namespaces; the product may be at most %d"
                    .formatted(store.parent(), kinds, namespaces, MOST_LISTS));
        }
        return all;
    }

    private static Set<String> uids(List<SetObject> objects) {
        return objects.stream().map(SetObject::uid).collect(toCollection(HashSet::new));
    }

    /** In the order to apply them. */
    private static List<SetObject> parse(List<Manifest> manifests, Kinds kinds, ApplyOptions options) {
        manifests.forEach(SetObject::check);
        Map<String, SetObject> objects = new LinkedHashMap<>();
        Map<String, String> origins = new HashMap<>();
        for (Manifest manifest : manifests) {
            SetObject object = SetObject.parse(manifest, kinds.require(manifest), options.namespace());
            String identity = GroupKind.identity(object.ref());
            SetObject earlier = objects.putIfAbsent(identity, object);
            origins.putIfAbsent(identity, manifest.origin());
            if (earlier != null && !earlier.equals(object)) {
                throw manifest.invalid("it is also at " + origins.get(identity) + ", with other contents");
            }
        }
        return ApplyOrder.forApplying(List.copyOf(objects.values()));
    }

    /** {@code unlistable} hears of each kind and namespace that could not be listed, as a reference with no name. */
    private List<SetObject> members(
            Api api, Kinds kinds, SetInventory where, BiConsumer<ObjectRef, ApiException> unlistable) {
        Set<String> namespaces = new TreeSet<>(where.namespaces());
        namespaces.add(store.parent().namespace());
        List<SetObject> members = new ArrayList<>();
        for (GroupKind kind : new TreeSet<>(where.kinds())) {
            kinds.served(kind).ifPresent(type -> {
                for (String namespace : type.namespaced() ? namespaces : Set.of("")) {
                    try {
                        Members.addTo(members, api, id(), type, namespace);
                    } catch (ApiException e) {
                        unlistable.accept(type.named(namespace, ""), e);
                    }
                }
            });
        }
        return members;
    }
}
