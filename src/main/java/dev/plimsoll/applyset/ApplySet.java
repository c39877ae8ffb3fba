package dev.plimsoll.applyset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.plimsoll.applyset.dryrun.Prerequisites;
import dev.plimsoll.applyset.inventory.InventoryExtension;
import dev.plimsoll.applyset.inventory.InventoryStore;
import dev.plimsoll.applyset.inventory.SetInventory;
import dev.plimsoll.applyset.objects.Adapter;
import dev.plimsoll.applyset.objects.ApplyOrder;
import dev.plimsoll.applyset.objects.Kinds;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.prune.Pruning;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.applyset.verbs.Querier;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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

    public static final String PART_OF = "applyset.kubernetes.io/part-of";
    public static final String FIELD_MANAGER = "plimsoll-apply";

    /** Of a set that a tenant writes: each kind is listed in each namespace at every pass. */
    private static final int MOST_LISTS = 2000;

    private final ObjectRef parent;
    private final String id;
    private final InventoryStore ledger;
    private final SetInventory remembered;

    /** The parent is a Secret or ConfigMap, which is created and deleted with the set. */
    public ApplySet(ObjectRef parent) {
        this(parent, null, SetInventory.EMPTY);
    }

    private ApplySet(ObjectRef parent, @Nullable Api keeper, SetInventory remembered) {
        this.parent = parent;
        this.remembered = remembered;
        String identity = String.join(
                ".",
                parent.name(),
                parent.namespace(),
                parent.type().kind(),
                parent.type().group());
        byte[] digest = Hashing.sha256().hashString(identity, UTF_8).asBytes();
        id = "applyset-" + Base64.getUrlEncoder().withoutPadding().encodeToString(digest) + "-v1";
        ledger = new InventoryStore(parent, id, keeper);
    }

    /**
     * A set whose parent exists in its own right and is read through another connection than its members.
     *
     * @param lastKnown members to look for even if the parent's annotations have been wiped
     */
    public static ApplySet heldBy(ObjectRef parent, Api keeper, List<ObjectRef> lastKnown) {
        return new ApplySet(parent, keeper, SetInventory.of(lastKnown));
    }

    /** The value of {@link #PART_OF} on members. */
    public String id() {
        return id;
    }

    /** The id of the set that an object is labelled with, or empty. */
    public static String partOf(JsonNode object) {
        return object.at("/metadata/labels").path(PART_OF).asText();
    }

    /** What applying the manifests would do to each object, whichever set it is in. Nothing is pruned. */
    public static Ensurer preview(Api api, List<Manifest> manifests, ApplyOptions options) {
        List<SetObject> desired = parse(manifests, new Kinds(api, manifests), options);
        Queried queried = new Queried();
        return new StagedApply(
                api, queried, desired, Adapter.ensuring("", options), new Prerequisites(desired, List.of(), queried));
    }

    /** What makes the set hold exactly these manifests. */
    public Ensurer apply(Api api, List<Manifest> manifests, ApplyOptions options) {
        Kinds kinds = new Kinds(api, manifests);
        List<SetObject> desired = parse(manifests, kinds, options);
        List<ObjectRef> staying =
                new ArrayList<>(desired.stream().map(SetObject::ref).toList());
        if (staying.contains(parent)) {
            throw new BadInputException(parent + " holds the set's inventory, so it cannot be in the set; rename one");
        }
        Optional<ObjectNode> seen = ledger.read(api);
        SetInventory wide = bounded(recorded(seen).plus(SetInventory.of(staying)));
        Set<String> wanted = staying.stream().map(GroupKind::identity).collect(toSet());
        Set<ObjectRef> needed = Stream.concat(staying.stream(), Stream.of(parent))
                .flatMap(ref -> SetObject.containersOf(ref).stream())
                .collect(toSet());
        List<SetObject> left = members(api, kinds, recorded(seen), (place, error) -> {
                    // This very apply may be what mends the webhook.
                    if (!Prerequisites.isFailedConversion(error)) {
                        throw error;
                    }
                    LOG.warnf("no %s is pruned this time: %s", place.type().kind(), error.getMessage());
                    staying.add(place);
                })
                .stream()
                .filter(member -> !wanted.contains(GroupKind.identity(member.ref())))
                .map(member ->
                        new SetObject(kinds.afterApplying(member.ref().type()).of(member.body()), member.body()))
                .toList();
        left.stream().map(SetObject::ref).filter(options.keep()).forEach(staying::add);
        Set<String> going = Pruning.unprotected(left, options);
        Pruning.Rules rules = new Pruning.Rules(options, "it left the set", needed, going, home());

        Queried queried = new Queried();
        Adapter<Querier> adapter = Adapter.ensuring(id, options);
        Prerequisites prerequisites = new Prerequisites(
                desired,
                left.stream()
                        .filter(member ->
                                going.contains(Precondition.of(member.body()).uid()))
                        .toList(),
                queried);
        // The inventory cannot be written before its own namespace.
        Predicate<SetObject> early =
                resource -> seen.isEmpty() && resource.ref().equals(home());
        StagedApply first =
                new StagedApply(api, queried, desired.stream().filter(early).toList(), adapter, prerequisites);
        InventoryExtension widening = new InventoryExtension(
                verified(api, queried, ledger.widening(seen, wide)), parent, recorded(seen), prerequisites);
        StagedApply rest = new StagedApply(
                api, queried, desired.stream().filter(early.negate()).toList(), adapter, prerequisites);

        List<SetObject> inTheWay =
                left.stream().filter(member -> rest.waitsFor(member.ref())).toList();
        Pruning sooner = new Pruning(api, rules, inTheWay, false);
        Pruning later = new Pruning(
                api,
                rules,
                left.stream().filter(member -> !inTheWay.contains(member)).toList(),
                false);
        SetInventory narrow = SetInventory.of(staying);
        return Ensurer.all(List.of(
                first,
                widening,
                rest.recordedBy(widening).clearingTheWayBy(sooner),
                later,
                ledger.narrowing(
                        seen,
                        wide,
                        narrow.plus(SetInventory.of(later.keptOnRecord())),
                        now -> narrow.plus(SetInventory.of(sooner.remaining(now)))
                                .plus(SetInventory.of(later.remaining(now))))));
    }

    /**
     * What removes every member, and then the inventory if none is left.
     *
     * @param manifests may be empty; they widen the search, which matters if the inventory was lost
     */
    public Ensurer destroy(Api api, List<Manifest> manifests, ApplyOptions options) {
        manifests.forEach(SetObject::check);
        Kinds kinds = new Kinds(api, List.of());
        Optional<ObjectNode> seen = ledger.read(api);
        List<ObjectRef> listed = new ArrayList<>();
        for (Manifest manifest : manifests) {
            kinds.served(new GroupKind(manifest.group(), manifest.kind()))
                    .ifPresentOrElse(
                            type -> listed.add(SetObject.parse(manifest, type, options.namespace())
                                    .ref()),
                            () -> LOG.warn(manifest + ": " + kinds.notServed(manifest)));
        }
        SetInventory wide = bounded(recorded(seen).plus(SetInventory.of(listed)));
        List<SetObject> members = members(api, kinds, wide, (place, error) -> {
            throw error;
        });

        List<Ensurer> pass = new ArrayList<>();
        Set<ObjectRef> found = members.stream().map(SetObject::ref).collect(toSet());
        listed.stream()
                .distinct()
                .filter(ref -> !found.contains(ref) && api.find(ref).isPresent())
                .forEach(ref -> pass.add(Change.withoutWrite(ref, Action.KEEP, "it is not in the set", List.of())));
        Set<String> going = new HashSet<>(Pruning.unprotected(members, options));
        if (ledger.keeper() == null) {
            seen.ifPresent(inventory -> going.add(Precondition.of(inventory).uid()));
        }
        Pruning pruning = new Pruning(api, new Pruning.Rules(options, "", Set.of(), going, home()), members, true);
        pass.add(pruning);
        pass.add(ledger.closing(
                seen, wide, SetInventory.of(pruning.keptOnRecord()), now -> SetInventory.of(pruning.remaining(now))));
        return Ensurer.all(pass);
    }

    private SetInventory bounded(SetInventory inventory) {
        long lists = (long) inventory.kinds().size()
                * Math.max(1, inventory.namespaces().size());
        if (ledger.keeper() != null && lists > MOST_LISTS) {
            throw new BadInputException(parent
                    + " has %d kinds in %d namespaces; the product may be at most %d"
                            .formatted(
                                    inventory.kinds().size(),
                                    inventory.namespaces().size(),
                                    MOST_LISTS));
        }
        return inventory;
    }

    private ObjectRef home() {
        return ResourceType.NAMESPACE.named(parent.namespace());
    }

    private SetInventory recorded(Optional<ObjectNode> seen) {
        return seen.map(SetInventory::recordedOn).orElse(SetInventory.EMPTY).plus(remembered);
    }

    /** So that a plan, too, says when the inventory has nowhere to go. */
    private Ensurer verified(Api api, Queried queried, Ensurer widening) {
        if (queried.find(GroupKind.identity(home()), Change.class).isEmpty()) {
            widening.plan().steps().stream()
                    .filter(Step.Create.class::isInstance)
                    .map(new StepRunner(api)::rehearse)
                    .filter(outcome -> outcome.result() == Outcome.Result.FAILED)
                    .findFirst()
                    .ifPresent(refusal -> {
                        throw new PlanException(
                                "cannot keep the set's inventory in " + parent + ": " + refusal.problem(),
                                refusal.error());
                    });
        }
        return widening;
    }

    /** In the order to apply them. */
    private static List<SetObject> parse(List<Manifest> manifests, Kinds kinds, ApplyOptions options) {
        manifests.forEach(SetObject::check);
        Map<String, SetObject> resources = new LinkedHashMap<>();
        Map<String, String> origins = new HashMap<>();
        for (Manifest manifest : manifests) {
            SetObject resource = SetObject.parse(manifest, kinds.require(manifest), options.namespace());
            String identity = GroupKind.identity(resource.ref());
            SetObject earlier = resources.putIfAbsent(identity, resource);
            origins.putIfAbsent(identity, manifest.origin());
            if (earlier != null && !earlier.equals(resource)) {
                throw manifest.invalid("it is also at " + origins.get(identity) + ", with other contents");
            }
        }
        return ApplyOrder.forApplying(List.copyOf(resources.values()));
    }

    /** {@code unlistable} hears of each kind and namespace that could not be listed, as a reference with no name. */
    private List<SetObject> members(
            Api api, Kinds kinds, SetInventory where, BiConsumer<ObjectRef, ApiException> unlistable) {
        Set<String> namespaces = new TreeSet<>(where.namespaces());
        namespaces.add(parent.namespace());
        List<SetObject> members = new ArrayList<>();
        for (GroupKind kind : new TreeSet<>(where.kinds())) {
            kinds.served(kind).ifPresent(type -> {
                for (String namespace : type.namespaced() ? namespaces : Set.of("")) {
                    try {
                        Members.addTo(members, api, id, type, namespace);
                    } catch (ApiException e) {
                        unlistable.accept(type.named(namespace, ""), e);
                    }
                }
            });
        }
        return members;
    }
}
