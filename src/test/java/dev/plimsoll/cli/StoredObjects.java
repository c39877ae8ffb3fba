package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Puts the objects of {@code stored/format-1} on a cluster as if they had just been written there. Only times, UIDs and the
 * webhooks' port change.
 */
final class StoredObjects {
    private static final Instant RECORDED = Instant.parse("2026-12-29T17:15:42Z");
    private static final String RECORDED_ADDRESS = Ports.LOOPBACK + ":24371";
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z");
    private static final Pattern EPOCH_SECOND = Pattern.compile("(?<=@)\\d{10}");
    private static final Pattern UID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final List<String> FILES = List.of(
            "nodes",
            "pods",
            "overcommit",
            "placement",
            "guard",
            "evaluation",
            "resource-set",
            "apply-sets",
            "certificate",
            "pause",
            "webhooks");

    private final TestCluster cluster;
    private final long ageSeconds = Duration.between(RECORDED, Instant.now()).toSeconds();
    private final Map<String, String> newUids = new HashMap<>();
    private final Map<String, ObjectNode> byKindAndName = new HashMap<>();

    StoredObjects(TestCluster cluster) throws IOException {
        this.cluster = cluster;
        for (String file : FILES) {
            String text = Resources.toString(Resources.getResource("stored/format-1/" + file + ".yaml"), UTF_8);
            Manifests.parse(text, file).stream().map(Manifest::object).forEach(this::store);
        }
    }

    /** As it was put in, with its UID on this cluster. */
    ObjectNode get(String kind, String name) {
        return byKindAndName.get(kind + "/" + name);
    }

    List<ObjectNode> all() {
        return List.copyOf(byKindAndName.values());
    }

    private void store(ObjectNode recorded) {
        ObjectNode object = (ObjectNode) YamlText.parse(adapt(recorded.toString()), "a stored object");
        ObjectRef ref = cluster.ref(object);
        JsonNode created = cluster.create(object);
        if (object.has("status") && !object.path("status").equals(created.path("status"))) {
            cluster.patchStatus(
                    ref, Json.object().set("status", object.path("status")).toString());
        }
        // A creation makes its caller the manager of every field.
        if (object.path("metadata").has("managedFields")) {
            cluster.patch(ref, "metadata: {managedFields: " + object.at("/metadata/managedFields") + "}");
        }
        String uid = created.at("/metadata/uid").asText();
        newUids.put(object.at("/metadata/uid").asText(), uid);
        object.withObject("/metadata").put("uid", uid);
        byKindAndName.put(ref.type().kind() + "/" + ref.name(), object);
    }

    private String adapt(String json) {
        String text = json.replace(RECORDED_ADDRESS, Ports.LOOPBACK + ":" + cluster.webhookPort());
        text = TIME.matcher(text)
                .replaceAll(time ->
                        Instant.parse(time.group()).plusSeconds(ageSeconds).toString());
        text = EPOCH_SECOND
                .matcher(text)
                .replaceAll(second -> String.valueOf(Long.parseLong(second.group()) + ageSeconds));
        return UID.matcher(text).replaceAll(uid -> newUids.getOrDefault(uid.group(), uid.group()));
    }
}
