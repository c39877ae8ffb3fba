package dev.plimsoll.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Manifest;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.plan.Change.Action;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A named set of objects, kept by Kubernetes' ApplySet convention: members carry a label, and a parent object records
 * the kinds and namespaces in which to look for them. The methods here only query; their results write.
 */
public final class ApplySet {
    public static final String PART_OF = "applyset.kubernetes.io/part-of";
    public static final String FIELD_MANAGER = "plimsoll-apply";

    private final ObjectRef parent;
    private final String id;
    private final Ledger ledger;
    private final Inventory remembered;
    private final Monitor monitor = Monitor.quiet();

    /** The parent is a Secret or ConfigMap, which is created and deleted with the set. */
    public ApplySet(ObjectRef parent) {
        this(parent, null, Inventory.EMPTY);
    }

    private ApplySet(ObjectRef parent, @Nullable Api keeper, Inventory remembered) {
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
        ledger = new Ledger(parent, id, keeper);
    }

    /**
     * A set whose parent exists in its own right and is read through another connection than its members.
     *
     * @param lastKnown members to look for even if the parent's annotations have been wiped
     */
    public static ApplySet heldBy(ObjectRef parent, Api keeper, List<ObjectRef> lastKnown) {
        return new ApplySet(parent, keeper, Inventory.of(lastKnown));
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
        Adapter<Querier> adapter = Adapter.ensuring("", options);
        return Querier.all(parse(manifests, new Kinds(api, manifests), options).stream()
                        .map(resource -> adapter.adapt(Monitor.quiet(), resource))
                        .toList())
                .query(api, new Queried());
    }

    /** What makes the set hold exactly these manifests. */
    public Ensurer apply(Api api, List<Manifest> manifests, ApplyOptions options) {
        Kinds kinds = new Kinds(api, manifests);
        List<Resource> desired = parse(manifests, kinds, options);
        List<ObjectRef> staying =
                new ArrayList<>(desired.stream().map(Resource::ref).toList());
        if (staying.contains(parent)) {
            throw new BadInputException(parent + " holds the set's inventory, so it cannot be in the set; rename one");
        }
        Optional<ObjectNode> seen = ledger.read(api);
        Inventory recorded = recorded(seen);
        Set<String> wanted = staying.stream().map(GroupKind::identity).collect(toSet());
        List<Resource> left = members(api, kinds, recorded).stream()
                .filter(member -> !wanted.contains(GroupKind.identity(member.ref())))
                .toList();

        Set<ObjectRef> occupied = Stream.concat(staying.stream(), Stream.of(parent))
                .flatMap(ref -> Resource.containersOf(ref).stream())
                .collect(toSet());
        List<Querier> pruning = new ArrayList<>();
        for (Resource member : Order.forRemoving(left)) {
            ObjectRef ref = member.ref();
            if (occupied.contains(ref) || options.keep().test(ref)) {
                staying.add(ref);
                pruning.add(keep(
                        ref,
                        occupied.contains(ref) ? "it left the set, but the set still has objects that need it" : ""));
            } else {
                pruning.add(Adapter.destroying("it left the set")
                        .adapt(monitor, member)
                        .asQuerier());
            }
        }

        Inventory narrow = Inventory.of(staying);
        Inventory wide = recorded.plus(narrow);
        List<Querier> pass = new ArrayList<>();
        Adapter<Querier> adapter = Adapter.ensuring(id, options);
        // The inventory cannot be written before its own namespace.
        Predicate<Resource> early = resource -> seen.isEmpty() && resource.ref().equals(home());
        desired.stream().filter(early).forEach(resource -> pass.add(adapter.adapt(monitor, resource)));
        pass.add((through, queried) -> verified(through, queried, ledger.widening(seen, wide)));
        desired.stream().filter(early.negate()).forEach(resource -> pass.add(adapter.adapt(monitor, resource)));
        pass.addAll(pruning);
        pass.add((through, queried) -> ledger.narrowing(seen, wide, narrow));
        return Querier.all(pass).query(api, new Queried());
    }

    /**
     * What removes every member, and then the inventory.
     *
     * @param manifests may be empty; they widen the search, which matters if the inventory was lost
     */
    public Ensurer destroy(Api api, List<Manifest> manifests, ApplyOptions options) {
        manifests.forEach(Resource::check);
        Kinds kinds = new Kinds(api, List.of());
        Optional<ObjectNode> seen = ledger.read(api);
        List<ObjectRef> listed = new ArrayList<>();
        for (Manifest manifest : manifests) {
            kinds.served(new GroupKind(manifest.group(), manifest.kind()))
                    .ifPresentOrElse(
                            type -> listed.add(Resource.parse(manifest, type, options.namespace())
                                    .ref()),
                            () -> Logger.getLogger(ApplySet.class).warn(manifest + ": " + kinds.notServed(manifest)));
        }
        Inventory wide = recorded(seen).plus(Inventory.of(listed));
        List<Resource> members = new ArrayList<>(Order.forRemoving(members(api, kinds, wide)));
        // Deleting this namespace takes the inventory with it.
        members.sort(Comparator.comparing(member -> member.ref().equals(home())));

        List<Querier> pass = new ArrayList<>();
        Set<ObjectRef> found = members.stream().map(Resource::ref).collect(toSet());
        listed.stream()
                .distinct()
                .filter(ref -> !found.contains(ref) && api.find(ref).isPresent())
                .forEach(ref -> pass.add(keep(ref, "it is not in the set")));
        for (Resource member : members) {
            pass.add(
                    options.keep().test(member.ref())
                            ? keep(member.ref(), "")
                            : Adapter.destroying("").adapt(monitor, member).asQuerier());
        }
        pass.add((through, queried) -> ledger.closing(seen, wide));
        return Querier.all(pass).query(api, new Queried());
    }

    private ObjectRef home() {
        return ResourceType.NAMESPACE.named(parent.namespace());
    }

    private Inventory recorded(Optional<ObjectNode> seen) {
        return seen.map(Inventory::recordedOn).orElse(Inventory.EMPTY).plus(remembered);
    }

    private static Querier keep(ObjectRef ref, String why) {
        return (api, queried) -> Change.withoutWrite(ref, Action.KEEP, why, List.of());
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
    private static List<Resource> parse(List<Manifest> manifests, Kinds kinds, ApplyOptions options) {
        manifests.forEach(Resource::check);
        Map<String, Resource> resources = new LinkedHashMap<>();
        Map<String, String> origins = new HashMap<>();
        for (Manifest manifest : manifests) {
            Resource resource = Resource.parse(manifest, kinds.require(manifest), options.namespace());
            String identity = GroupKind.identity(resource.ref());
            Resource earlier = resources.putIfAbsent(identity, resource);
            origins.putIfAbsent(identity, manifest.origin());
            if (earlier != null && !earlier.equals(resource)) {
                throw manifest.invalid("it is also at " + origins.get(identity) + ", with other contents");
            }
        }
        return Order.forApplying(List.copyOf(resources.values()));
    }

    private List<Resource> members(Api api, Kinds kinds, Inventory where) {
        Set<String> namespaces = new TreeSet<>(where.namespaces());
        namespaces.add(parent.namespace());
        List<Resource> members = new ArrayList<>();
        for (GroupKind kind : new TreeSet<>(where.kinds())) {
            kinds.served(kind).ifPresent(type -> {
                for (String namespace : type.namespaced() ? namespaces : Set.of("")) {
                    api.list(type, namespace, PART_OF + "=" + id).stream()
                            .filter(ApplySet::wasApplied)
                            .forEach(object -> members.add(new Resource(type.of(object), object)));
                }
            });
        }
        return members;
    }

    /** The label alone is not enough: controllers and people copy labels, as from a Service to its Endpoints. */
    public static boolean wasApplied(JsonNode object) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .anyMatch(entry -> entry.path("manager").asText().equals(FIELD_MANAGER));
    }
}
