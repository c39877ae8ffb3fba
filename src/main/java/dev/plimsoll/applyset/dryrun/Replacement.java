package dev.plimsoll.applyset.dryrun;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import com.google.common.net.InetAddresses;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds out, while the old object still exists, whether its replacement would be accepted and what would be lost. A dry
 * run alone cannot: it counts the old object's ports and quota as taken, and never looks whether an address is free.
 */
record Replacement(Api api, SetObject desired, ObjectNode live) {
    private static final ResourceType SERVICE = new ResourceType("", "v1", "Service", "services", true);
    private static final ResourceType CLAIM =
            new ResourceType("", "v1", "PersistentVolumeClaim", "persistentvolumeclaims", true);
    private static final ResourceType VOLUME =
            new ResourceType("", "v1", "PersistentVolume", "persistentvolumes", false);
    private static final ResourceType QUOTA = new ResourceType("", "v1", "ResourceQuota", "resourcequotas", true);
    private static final List<String> NODE_PORTS = List.of("nodePort", "healthCheckNodePort");
    private static final String CLASS_SUFFIX = ".storageclass.storage.k8s.io/";

    /** For a dry run, without the node ports that the old object will give up. */
    Step creation() {
        ObjectNode body = desired.body().deepCopy();
        Set<Integer> freed = nodePorts(live);
        for (String field : NODE_PORTS) {
            body.path("spec").findParents(field).stream()
                    .filter(parent -> freed.contains(parent.path(field).asInt()))
                    .forEach(parent -> ((ObjectNode) parent).remove(field));
        }
        return new Step.Create(desired.ref(), body, "");
    }

    private Set<Integer> nodePorts(JsonNode object) {
        return NODE_PORTS.stream()
                .filter(field -> is(SERVICE))
                .flatMap(field -> object.path("spec").findValues(field).stream())
                .map(JsonNode::asInt)
                .collect(toSet());
    }

    /** The quota is the last check of all, so a creation that fails only there is otherwise accepted. */
    static boolean exceedsQuota(String refusal) {
        return refusal.contains("is forbidden: exceeded quota: ");
    }

    /** For an old object of another name: whether it is what the new one was refused for, and may go first. */
    boolean removesCauseOf(String refusal) {
        ObjectRef old = desired.ref().type().of(live);
        boolean cause;
        if (exceedsQuota(refusal)) {
            cause = old.namespace().equals(desired.ref().namespace());
        } else if (is(SERVICE)) {
            cause = !(Collections.disjoint(nodePorts(live), nodePorts(desired.body()))
                            && Collections.disjoint(addresses(live), addresses(desired.body())))
                    && new StepRunner(api).rehearse(creation()).done();
        } else {
            cause = refusal.matches("(?s).*[ /\"']" + Pattern.quote(old.name()) + "(?![\\w-]).*");
        }
        return cause
                && !SetObject.isContainer(old)
                && !holdsData()
                && obstacle(refusal).isEmpty();
    }

    /** Why the old object must not be deleted, given the server's answer to {@link #creation}. */
    Optional<String> obstacle(String refusal) {
        try {
            return addressInUse()
                    .or(this::stillInUse)
                    .or(() -> exceedsQuota(refusal) && !fitsQuotas()
                            ? Optional.of("its replacement is not known to fit even without it: " + refusal)
                            : Optional.empty());
        } catch (ApiException e) {
            if (!e.forbidden()) {
                throw e;
            }
            return Optional.of("cannot tell whether its replacement would be accepted: " + e.getMessage());
        }
    }

    /** Whether stored data may go with the old object. */
    boolean holdsData() {
        if (is(CLAIM)
                || is(VOLUME)
                || live.at("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                        .asText()
                        .equals("Delete")) {
            return true;
        }
        String uid = Precondition.of(live).uid();
        return desired.ref().type().namespaced()
                && ifAllowed(CLAIM)
                        .anyMatch(claim -> claim.at("/metadata/ownerReferences")
                                .findValuesAsText("uid")
                                .contains(uid));
    }

    private Optional<String> addressInUse() {
        Set<String> wanted = is(SERVICE) ? Sets.difference(addresses(desired.body()), addresses(live)) : Set.of();
        if (wanted.isEmpty()) {
            return Optional.empty();
        }
        return Members.pages(api, SERVICE, "", "")
                .filter(other -> !Collections.disjoint(addresses(other), wanted))
                .findFirst()
                .map(other -> "its new address is taken by " + SERVICE.of(other));
    }

    private static Set<String> addresses(JsonNode service) {
        return Stream.concat(
                        Stream.of(service.at("/spec/clusterIP")),
                        service.at("/spec/clusterIPs").valueStream())
                .map(JsonNode::asText)
                .filter(InetAddresses::isInetAddress)
                .map(address -> InetAddresses.toAddrString(InetAddresses.forString(address)))
                .collect(toSet());
    }

    /** Such an object would stay half deleted, and go for good whenever its user does. */
    private Optional<String> stillInUse() {
        if (is(VOLUME) && live.at("/status/phase").asText().equals("Bound")) {
            return Optional.of(
                    "it is bound to the claim " + live.at("/spec/claimRef/name").asText() + ", which must go first");
        }
        return !is(CLAIM)
                ? Optional.empty()
                : ifAllowed(ResourceType.POD)
                        .filter(pod -> pod.at("/spec/volumes")
                                .findValuesAsText("claimName")
                                .contains(desired.ref().name()))
                        .findFirst()
                        .map(pod -> ResourceType.POD.of(pod) + " uses it, and must go first");
    }

    private Stream<ObjectNode> ifAllowed(ResourceType type) {
        try {
            return Members.pages(api, type, desired.ref().namespace(), "");
        } catch (ApiException e) {
            if (e.forbidden()) {
                return Stream.empty();
            }
            throw e;
        }
    }

    /** What a pod is charged depends on admission and on its phase, so that is never taken as known. */
    private boolean fitsQuotas() {
        return !is(ResourceType.POD)
                && Members.pages(api, QUOTA, desired.ref().namespace(), "")
                        .allMatch(quota -> fits(quota, desired, live));
    }

    /** Whether a quota has room for the replacement once the old object no longer counts. */
    private static boolean fits(JsonNode quota, SetObject replacement, JsonNode old) {
        ResourceType type = replacement.ref().type();
        // The old object may be outside a scope that its replacement is in.
        boolean scoped = quota.path("spec").has("scopeSelector");
        return quota.at("/status/hard").propertyStream().allMatch(hard -> {
            String name = hard.getKey();
            long needed = usage(name, type, replacement.body(), true);
            long freed = scoped ? 0 : usage(name, type, old, false);
            boolean otherScope = scoped
                    && !quota.at("/spec/scopeSelector")
                            .findValuesAsText("scopeName")
                            .contains("VolumeAttributesClass");
            return needed == 0
                    || otherScope
                    || amount(quota.at("/status/used").path(name)) - freed + needed <= amount(hard.getValue());
        });
    }

    /** @param anyClass whether a claim that names no class is charged to each, as it gets the default */
    private static long usage(String name, ResourceType type, JsonNode object, boolean anyClass) {
        JsonNode spec = object.path("spec");
        if (name.equals("count/" + type.qualifiedPlural()) || (type.group().isEmpty() && name.equals(type.plural()))) {
            return 1;
        }
        if (type.equals(SERVICE)) {
            String serviceType = spec.path("type").asText();
            return switch (name) {
                case "services.loadbalancers" -> serviceType.equals("LoadBalancer") ? 1 : 0;
                case "services.nodeports" ->
                    !serviceType.matches("NodePort|LoadBalancer")
                            ? 0
                            : spec.path("allocateLoadBalancerNodePorts").asBoolean(true)
                                    ? spec.path("ports").size()
                                    : spec.findValues("nodePort").size();
                default -> 0;
            };
        }
        if (!type.equals(CLAIM)) {
            return 0;
        }
        int suffix = name.indexOf(CLASS_SUFFIX);
        if (suffix >= 0) {
            boolean ofClass = spec.hasNonNull("storageClassName")
                    ? spec.path("storageClassName").asText().equals(name.substring(0, suffix))
                    : anyClass;
            return ofClass ? usage(name.substring(suffix + CLASS_SUFFIX.length()), type, object, anyClass) : 0;
        }
        return name.equals("requests.storage") ? amount(spec.at("/resources/requests/storage")) : 0;
    }

    private static long amount(JsonNode quantity) {
        return Quantities.units(quantity.asText());
    }

    private boolean is(ResourceType type) {
        return desired.ref().type().equals(type);
    }
}
