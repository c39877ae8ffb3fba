package dev.plimsoll.feature.placement.extender;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Longs;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.BadInputException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's call before it preempts: the nodes where it could make room for the pod, each with its victims. They
 * come as whole pods, or as UIDs under {@code nodeCacheCapable}, and always go back as UIDs.
 */
final class PreemptionRequest {
    /** The scheduler offers a tenth of the nodes, and the largest supported cluster has 150,000 pods. */
    private static final int MOST_NODES = 10_000;

    private static final int MOST_VICTIMS = 150_000;
    /** With its quotes. The API server's have 36 characters. */
    private static final int LONGEST_UID = 66;

    private static final int LONGEST_NUMBER = 20;

    private static final class Victims {
        private final List<String> uids = new ArrayList<>();
        private long pdbViolations;
    }

    private final byte[] body;
    private final JsonCursor json;
    private final Map<String, Victims> byNode = new LinkedHashMap<>();
    private final PodInfo pod;
    private int victimCount;

    /** Throws a {@link BadInputException} that names what is wrong with the body. */
    PreemptionRequest(byte[] body) {
        this.body = body;
        json = new JsonCursor(body);
        pod = RequestPod.read(json, body, key -> {
            switch (key) {
                case "nodenametovictims" -> readNodes("NodeNameToVictims", true);
                case "nodenametometavictims" -> readNodes("NodeNameToMetaVictims", false);
                default -> json.skipValue();
            }
        });
    }

    PodInfo pod() {
        return pod;
    }

    List<String> nodes() {
        return List.copyOf(byNode.keySet());
    }

    List<String> victimUids() {
        return byNode.values().stream().flatMap(node -> node.uids.stream()).toList();
    }

    /** Keeps the {@link #nodes} that have no rejection, with their victims as they came. */
    ByteBuf reply(@Nullable String[] rejections) {
        StringJoiner kept = new StringJoiner(",", "{\"NodeNameToMetaVictims\":{", "}}");
        int index = 0;
        for (Map.Entry<String, Victims> node : byNode.entrySet()) {
            if (rejections[index++] == null) {
                StringJoiner pods = new StringJoiner(",", "[", "]");
                node.getValue().uids.forEach(uid -> pods.add("{\"UID\":" + TextNode.valueOf(uid) + "}"));
                kept.add(TextNode.valueOf(node.getKey()) + ":{\"Pods\":" + pods + ",\"NumPDBViolations\":"
                        + node.getValue().pdbViolations + "}");
            }
        }
        return Unpooled.wrappedBuffer(kept.toString().getBytes(UTF_8));
    }

    private void readNodes(String field, boolean wholePods) {
        json.requireValue('{', field + " must be an object");
        json.members(node -> {
            require(
                    !node.isEmpty() && node.length() <= ExtenderRequest.LONGEST_NAME,
                    field + " has a node's name that is empty or too long");
            require(byNode.size() < MOST_NODES, "there are more than " + MOST_NODES + " nodes");
            json.requireValue('{', field + " must hold only objects");
            Victims victims = new Victims();
            json.members(key -> {
                switch (key.toLowerCase(Locale.ROOT)) {
                    case "pods" -> {
                        json.requireValue('[', "Pods must be a list");
                        json.items(() -> readVictim(victims.uids, wholePods));
                    }
                    case "numpdbviolations" -> victims.pdbViolations = readCount();
                    default -> json.skipValue();
                }
            });
            byNode.put(node, victims);
        });
    }

    private void readVictim(List<String> uids, boolean wholePod) {
        json.requireValue('{', "Pods must hold only objects");
        int before = uids.size();
        Runnable readUid = () -> json.member("uid", () -> {
            json.requireValue('"', "a victim's UID must be a string");
            int from = json.offset();
            json.skipString();
            require(json.offset() - from <= LONGEST_UID, "a victim's UID is too long");
            require(++victimCount <= MOST_VICTIMS, "there are more than " + MOST_VICTIMS + " victims");
            uids.add(JsonCursor.decode(body, from, json.offset()));
        });
        if (wholePod) {
            json.member("metadata", () -> {
                json.requireValue('{', "Pods[].metadata must be an object");
                readUid.run();
            });
        } else {
            readUid.run();
        }
        require(uids.size() == before + 1, "a victim must have one UID");
    }

    private long readCount() {
        int from = json.offset();
        json.skipValue();
        int length = json.offset() - from;
        Long count = length > LONGEST_NUMBER ? null : Longs.tryParse(new String(body, from, length, UTF_8));
        if (count == null) {
            throw new BadInputException("NumPDBViolations must be a whole number");
        }
        return count;
    }
}
