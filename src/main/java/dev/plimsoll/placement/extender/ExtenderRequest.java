package dev.plimsoll.placement.extender;

import static dev.plimsoll.cluster.BadInputException.require;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.BoundedJson;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.placement.Candidates;
import dev.plimsoll.placement.NodeRows;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A call from the scheduler. Only the pod is built: of each node it keeps where its name and its bytes lie. */
public final class ExtenderRequest implements Candidates {
    // Go matches keys in any case. Each two tokens can become a container, of some 400 bytes.
    private static final ObjectMapper PODS = JsonMapper.builder(
                    BoundedJson.factory(100_000, 2 << 20).build())
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** Twenty times the largest supported cluster. A body of tiny names would otherwise cost many times its size. */
    private static final int MOST_NODES = 100_000;

    private static final int LONGEST_NAME = 253;
    private static final int LONGEST_ESCAPE = 6;

    /** The nodes in one of the two forms. {@code encoded} marks the names that have escapes or are not ASCII. */
    private record Listed(Spans quotedNames, BitSet encoded, Spans whole) {
        Listed() {
            this(new Spans(), new BitSet(), new Spans());
        }
    }

    private final byte[] body;
    private final JsonCursor json;
    private @Nullable PodInfo pod;
    private @Nullable Listed names;
    private @Nullable Listed wholeNodes;

    private ExtenderRequest(byte[] body) {
        this.body = body;
        json = new JsonCursor(body);
    }

    /** Throws a {@link BadInputException} that names what is wrong with the body. */
    public static ExtenderRequest parse(byte[] body) {
        ExtenderRequest request = new ExtenderRequest(body);
        request.read();
        require(request.pod != null, "Pod is missing");
        require(request.names != null || request.wholeNodes != null, "Nodes and NodeNames are both missing");
        return request;
    }

    public PodInfo pod() {
        return requireNonNull(pod);
    }

    public int nodeCount() {
        return quotedNames().size();
    }

    @Override
    public int[] rowsIn(NodeRows nodes) {
        Spans quoted = quotedNames();
        BitSet encoded = listed().encoded();
        int[] rows = new int[quoted.size()];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = encoded.get(i) ? nodes.row(name(i)) : nodes.row(body, quoted.from(i) + 1, quoted.to(i) - 1);
        }
        return rows;
    }

    String name(int candidate) {
        return JsonCursor.decode(
                body, quotedNames().from(candidate), quotedNames().to(candidate));
    }

    boolean wholeNodes() {
        return wholeNodes != null;
    }

    byte[] body() {
        return body;
    }

    Spans quotedNames() {
        return listed().quotedNames();
    }

    Spans wholeSpans() {
        return listed().whole();
    }

    private Listed listed() {
        return wholeNodes != null ? wholeNodes : requireNonNull(names);
    }

    private void read() {
        require(json.sees('{'), "the body must be a JSON object");
        json.members(key -> {
            switch (key.toLowerCase(Locale.ROOT)) {
                case "pod" -> pod = readPod();
                case "nodenames" -> names = readNames();
                case "nodes" -> wholeNodes = readNodes();
                default -> json.skipValue();
            }
        });
        require(json.atEnd(), "the body goes on after its JSON object");
    }

    private PodInfo readPod() {
        requireValue('{', "Pod must be an object");
        int from = json.offset();
        json.skipValue();
        int length = json.offset() - from;
        // Twice what the API server accepts; a larger one is not worth building.
        require(length <= 6 << 20, "Pod is larger than any stored pod can be");
        try {
            return PodInfo.of(PODS.readValue(body, from, length, Pod.class));
        } catch (JsonProcessingException e) {
            JsonProcessingException cause = e.getCause() instanceof StreamConstraintsException limit ? limit : e;
            throw new BadInputException(
                    cause instanceof JsonMappingException
                            ? Json.wrongType("Pod", cause)
                            : "the body " + BoundedJson.problem(cause),
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw new BadInputException("Pod has a null or unreadable field", e);
        }
    }

    private Listed readNames() {
        requireValue('[', "NodeNames must be a list");
        Listed read = new Listed();
        json.items(() -> {
            requireValue('"', "NodeNames must hold only strings");
            readName(read);
        });
        return read;
    }

    private Listed readNodes() {
        requireValue('{', "Nodes must be an object with items");
        Listed read = new Listed();
        member("items", () -> {
            require(read.whole().size() == 0, "Nodes has items twice");
            requireValue('[', "Nodes.items must be a list");
            json.items(() -> readNode(read));
        });
        return read;
    }

    private void readNode(Listed into) {
        requireValue('{', "Nodes.items must hold only objects");
        int from = json.offset();
        member("metadata", () -> {
            requireValue('{', "Nodes.items[].metadata must be an object");
            member("name", () -> {
                requireValue('"', "Nodes.items[].metadata.name must be a string");
                readName(into);
            });
        });
        into.whole().add(from, json.offset());
        require(into.quotedNames().size() >= into.whole().size(), "a node has no name");
        require(into.quotedNames().size() == into.whole().size(), "a node has two names");
    }

    private void readName(Listed into) {
        int from = json.offset();
        boolean plain = json.skipString();
        int to = json.offset();
        int length = to - from - 2;
        if (!plain && length <= LONGEST_ESCAPE * LONGEST_NAME) {
            length = JsonCursor.decode(body, from, to).length();
            into.encoded().set(into.quotedNames().size());
        }
        require(length > 0, "a node has no name");
        require(length <= LONGEST_NAME, "a node's name is longer than " + LONGEST_NAME + " characters");
        require(into.quotedNames().size() < MOST_NODES, "there are more than " + MOST_NODES + " nodes");
        into.quotedNames().add(from, to);
    }

    /** Passes over the object here, and leaves that key's value to {@code read}. */
    private void member(String wanted, Runnable read) {
        json.members(key -> {
            if (key.equalsIgnoreCase(wanted)) {
                read.run();
            } else {
                json.skipValue();
            }
        });
    }

    /** Broken syntax is reported as that, not as a wrong shape. */
    private void requireValue(char first, String message) {
        if (!json.sees(first)) {
            json.skipValue();
            throw new BadInputException(message);
        }
    }
}
