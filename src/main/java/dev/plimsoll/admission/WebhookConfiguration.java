package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.Names;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.Pem;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Precondition;
import dev.plimsoll.plan.Step;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The two objects that hold all of Plimsoll's webhooks. Each exists only while it has one. */
enum WebhookConfiguration {
    MUTATING("MutatingWebhookConfiguration"),
    VALIDATING("ValidatingWebhookConfiguration");

    private static final String NAME = "plimsoll";
    private static final String DOMAIN = ".plimsoll.dev";

    private final String kind;

    WebhookConfiguration(String kind) {
        this.kind = kind;
    }

    /**
     * What should be registered.
     *
     * @param undecided names whose stored entries stay as they are
     */
    record Wanted(
            List<Registration> registrations,
            Set<String> undecided,
            Endpoint endpoint,
            List<X509Certificate> authorities) {
        String authoritiesPem() {
            return Pem.write(authorities);
        }
    }

    ObjectRef ref() {
        return new ResourceType("admissionregistration.k8s.io", "v1", kind, kind.toLowerCase(Locale.ROOT) + "s", false)
                .named(NAME);
    }

    boolean holds(Registration registration) {
        return registration.mutates() == (this == MUTATING);
    }

    /** Empty when the stored object says all that is wanted, whatever the API server or others have added to it. */
    Plan plan(Optional<ObjectNode> stored, Wanted wanted) {
        JsonNode present = stored.orElseGet(Json::object);
        ArrayNode entries = entries(present, wanted);
        if (entries.isEmpty()) {
            return stored.isEmpty()
                    ? Plan.EMPTY
                    : Plan.of(new Step.Delete(ref(), Precondition.of(present), "no webhook is needed"));
        }
        if (covers(present.path("webhooks"), entries.deepCopy().add(probeEntry(revision(present), wanted)))) {
            return Plan.EMPTY;
        }
        String reason = "register "
                + Names.few(entries.valueStream()
                        .map(entry -> entry.path("name").asText())
                        .toList());
        String next = Hashing.sha256()
                .hashString(kind + entries + Precondition.of(present), UTF_8)
                .toString()
                .substring(0, 16);
        entries.add(probeEntry(next, wanted));
        if (stored.isPresent()) {
            return Plan.of(new Step.Patch(
                    ref(), "", Precondition.of(present), Json.object().set("webhooks", entries), reason));
        }
        // Unlike a create, an apply can be allowed for one name only.
        return Plan.of(new Step.Apply(ref(), ref().skeleton().set("webhooks", entries), NAME, true, reason));
    }

    /**
     * Whether the stored object has every wanted webhook. It may trust more authorities: a replica that has just started
     * does not know of a replaced one that the leader still publishes.
     */
    boolean serves(ObjectNode stored, Wanted wanted) {
        List<X509Certificate> trusted = authorities(stored);
        return trusted.containsAll(wanted.authorities())
                && plan(
                                Optional.of(stored),
                                new Wanted(wanted.registrations(), wanted.undecided(), wanted.endpoint(), trusted))
                        .isEmpty();
    }

    /** Changes with each write, so that a probe proves the present entries and not earlier ones. */
    static String revision(JsonNode stored) {
        return entry(stored, PathProbe.ROUTE)
                .map(probe -> probe.at("/objectSelector/matchLabels")
                        .path(PathProbe.LABEL)
                        .asText())
                .orElse("");
    }

    static Optional<JsonNode> entry(JsonNode stored, String webhook) {
        return stored.path("webhooks")
                .valueStream()
                .filter(entry -> entry.path("name").asText().equals(webhook + DOMAIN))
                .findFirst();
    }

    /** What the API server trusts now. */
    static List<X509Certificate> authorities(JsonNode stored) {
        String bundle = stored.at("/webhooks/0/clientConfig/caBundle").asText();
        try {
            return Pem.certificates(Base64.getDecoder().decode(bundle), "caBundle");
        } catch (BadInputException trustsNothing) {
            return List.of();
        }
    }

    private ArrayNode entries(JsonNode stored, Wanted wanted) {
        Map<String, JsonNode> byName = new TreeMap<>();
        wanted.registrations().forEach(registration -> byName.put(registration.name(), render(registration, wanted)));
        for (String name : wanted.undecided()) {
            entry(stored, name)
                    .ifPresent(kept -> byName.put(
                            name,
                            kept.<ObjectNode>deepCopy()
                                    .set(
                                            "clientConfig",
                                            wanted.endpoint().clientConfig(name, wanted.authoritiesPem()))));
        }
        return Json.MAPPER.createArrayNode().addAll(byName.values());
    }

    private static ObjectNode probeEntry(String revision, Wanted wanted) {
        ObjectNode entry = render(PathProbe.registration(wanted.endpoint().namespace()), wanted);
        entry.withObject("/objectSelector/matchLabels").put(PathProbe.LABEL, revision);
        return entry;
    }

    private static ObjectNode render(Registration webhook, Wanted wanted) {
        ObjectNode entry = Json.object()
                .put("name", webhook.name() + DOMAIN)
                .put("failurePolicy", "Ignore")
                .put("sideEffects", webhook.writes() ? "NoneOnDryRun" : "None")
                .put("timeoutSeconds", webhook.timeout().toSeconds());
        entry.putArray("admissionReviewVersions").add("v1");
        entry.set("clientConfig", wanted.endpoint().clientConfig(webhook.name(), wanted.authoritiesPem()));
        ArrayNode rules = entry.putArray("rules");
        webhook.rules().forEach(rule -> rules.add(render(rule)));
        Set<String> namespaces = webhook.namespaces();
        if (namespaces != null) {
            ArrayNode names = entry.withArray("/namespaceSelector/matchExpressions")
                    .addObject()
                    .put("key", "kubernetes.io/metadata.name")
                    .put("operator", "In")
                    .putArray("values");
            namespaces.forEach(names::add);
        }
        ArrayNode labels = entry.withArray("/objectSelector/matchExpressions");
        webhook.objectLabels().forEach(key -> labels.addObject().put("key", key).put("operator", "Exists"));
        ArrayNode conditions = entry.putArray("matchConditions");
        webhook.conditions()
                .forEach((name, cel) -> conditions.addObject().put("name", name).put("expression", cel));
        return entry;
    }

    private static ObjectNode render(Registration.Rule rule) {
        ResourceType type = rule.type();
        ObjectNode rendered = Json.object().put("scope", type.namespaced() ? "Namespaced" : "Cluster");
        rendered.putArray("apiGroups").add(type.group());
        rendered.putArray("apiVersions").add(type.version());
        rendered.putArray("resources")
                .add(type.plural() + (rule.subresource().isEmpty() ? "" : "/" + rule.subresource()));
        rule.operations().forEach(rendered.putArray("operations")::add);
        return rendered;
    }

    /** Some hosted clusters append namespace exclusions to every webhook, and would put them back after each write. */
    private static boolean covers(JsonNode stored, JsonNode wanted, boolean mayBeLonger) {
        if (wanted.isObject()) {
            return wanted.propertyStream()
                    .allMatch(field -> covers(
                            stored.path(field.getKey()),
                            field.getValue(),
                            field.getKey().equals("namespaceSelector")
                                    || (mayBeLonger && field.getKey().equals("matchExpressions"))));
        }
        if (wanted.isArray()) {
            return (mayBeLonger || stored.size() == wanted.size())
                    && IntStream.range(0, wanted.size()).allMatch(i -> covers(stored.path(i), wanted.get(i)));
        }
        return Json.same(stored, wanted);
    }

    private static boolean covers(JsonNode stored, JsonNode wanted) {
        return covers(stored, wanted, false);
    }
}
