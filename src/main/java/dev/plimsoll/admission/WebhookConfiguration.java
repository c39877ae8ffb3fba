package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kubeconfig.Pem;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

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
     * @param undecided those whose stored entries stay as they are
     * @param newSecret for the paths, if the stored object has none
     */
    record Wanted(
            List<Registration> registrations,
            List<Registration> undecided,
            Endpoint endpoint,
            List<X509Certificate> authorities,
            String newSecret,
            ArrayNode owners) {
        ObjectNode clientConfig(Registration webhook, JsonNode stored) {
            return endpoint.clientConfig(
                    webhook.route(PathSecrets.in(stored).orElse(newSecret)), Pem.write(authorities));
        }
    }

    ObjectRef ref() {
        return new ResourceType("admissionregistration.k8s.io", "v1", kind, kind.toLowerCase(Locale.ROOT) + "s", false)
                .named(NAME);
    }

    static List<ObjectRef> refs() {
        return List.of(MUTATING.ref(), VALIDATING.ref());
    }

    boolean holds(Registration registration) {
        return registration.mutates() == (this == MUTATING);
    }

    /** Empty when the stored object says all that is wanted, whatever the API server or others have added to it. */
    Plan plan(Optional<ObjectNode> stored, Wanted wanted) {
        JsonNode present = stored.orElseGet(Json::object);
        ArrayNode entries = entries(present, wanted);
        if (entries.isEmpty()) {
            return Plan.deleting(List.of(ref()), ref -> stored, "no webhook is needed");
        }
        if (StoredFields.cover(
                        present.path("webhooks"),
                        entries.deepCopy().add(probeEntry(revision(present), present, wanted)))
                && InstalledOwner.owns(wanted.owners(), present)) {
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
        entries.add(probeEntry(next, present, wanted));
        return Plan.of(
                InstalledOwner.write(ref(), stored, Json.object().set("webhooks", entries), wanted.owners(), reason));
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
                                new Wanted(
                                        wanted.registrations(),
                                        wanted.undecided(),
                                        wanted.endpoint(),
                                        trusted,
                                        wanted.newSecret(),
                                        Json.MAPPER.createArrayNode()))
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

    /** Whether it was registered by a Plimsoll in another namespace. */
    static boolean ofAnotherInstallation(JsonNode stored, String namespace) {
        return entry(stored, PathProbe.ROUTE)
                .filter(probe -> !probe.at("/namespaceSelector/matchExpressions/0/values/0")
                        .asText()
                        .equals(namespace))
                .isPresent();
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
        wanted.registrations()
                .forEach(registration -> byName.put(registration.name(), render(registration, stored, wanted)));
        for (Registration webhook : wanted.undecided()) {
            entry(stored, webhook.name())
                    .ifPresent(kept -> byName.put(
                            webhook.name(),
                            kept.<ObjectNode>deepCopy().set("clientConfig", wanted.clientConfig(webhook, stored))));
        }
        return Json.MAPPER.createArrayNode().addAll(byName.values());
    }

    private static ObjectNode probeEntry(String revision, JsonNode stored, Wanted wanted) {
        ObjectNode entry = render(PathProbe.registration(wanted.endpoint().namespace()), stored, wanted);
        entry.withObject("/objectSelector/matchLabels").put(PathProbe.LABEL, revision);
        return entry;
    }

    private static ObjectNode render(Registration webhook, JsonNode stored, Wanted wanted) {
        ObjectNode entry = Json.object()
                .put("name", webhook.name() + DOMAIN)
                .put("failurePolicy", webhook.failsClosed() ? "Fail" : "Ignore")
                .put("sideEffects", webhook.writes() ? "NoneOnDryRun" : "None")
                .put("timeoutSeconds", webhook.timeout().toSeconds());
        entry.putArray("admissionReviewVersions").add("v1");
        entry.set("clientConfig", wanted.clientConfig(webhook, stored));
        ArrayNode rules = entry.putArray("rules");
        webhook.rules().forEach(rule -> rules.add(rule.toJson()));
        Set<String> namespaces = webhook.namespaces();
        if (namespaces != null) {
            entry.set("namespaceSelector", Registration.namespaceSelector(namespaces));
        }
        ArrayNode labels = entry.withArray("/objectSelector/matchExpressions");
        webhook.objectLabels().forEach(key -> labels.addObject().put("key", key).put("operator", "Exists"));
        ArrayNode conditions = entry.putArray("matchConditions");
        webhook.conditions()
                .forEach((name, cel) -> conditions.addObject().put("name", name).put("expression", cel));
        return entry;
    }
}
