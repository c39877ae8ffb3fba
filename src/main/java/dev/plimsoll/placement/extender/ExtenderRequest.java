package dev.plimsoll.placement.extender;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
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
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A call from the scheduler, read as a stream. Whole nodes are never built: only their names and where their bytes lie are kept. */
public final class ExtenderRequest {
    // Without detection the input is UTF-8, and offsets count bytes. The only texts that are read are names.
    private static final JsonFactory STREAMS = BoundedJson.factory(BoundedJson.ANY_NUMBER_OF_TOKENS, 1024)
            .enable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .build();

    // Go matches keys in any case. Each two tokens can become a container, of some 400 bytes.
    private static final ObjectMapper PODS = JsonMapper.builder(
                    BoundedJson.factory(100_000, 2 << 20).build())
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
    /** Twenty times the largest supported cluster. A body of tiny names would otherwise cost many times its size. */
    private static final int MOST_NODES = 100_000;

    private static final int LONGEST_NAME = 253;

    record Span(int from, int length) {}

    /** The nodes in one of the two forms, with where each quoted name and each whole node lies in the body. */
    private record Candidates(List<String> names, List<Span> quoted, List<Span> whole) {
        Candidates() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }

        void add(String name, Span where) {
            require(!name.isEmpty(), "a node has no name");
            if (names.size() == MOST_NODES) {
                throw new BadInputException("there are more than " + MOST_NODES + " nodes");
            }
            if (name.length() > LONGEST_NAME) {
                throw new BadInputException("a node's name is longer than " + LONGEST_NAME + " characters");
            }
            names.add(name);
            quoted.add(where);
        }
    }

    private final byte[] body;
    private @Nullable PodInfo pod;
    private @Nullable Candidates names;
    private @Nullable Candidates wholeNodes;

    private ExtenderRequest(byte[] body) {
        this.body = body;
    }

    /** Throws a {@link BadInputException} that names what is wrong with the body. */
    public static ExtenderRequest parse(byte[] body) {
        ExtenderRequest request = new ExtenderRequest(body);
        try (JsonParser json = FewKeys.in(STREAMS.createParser(body), body.length)) {
            request.read(json);
        } catch (JsonProcessingException e) {
            throw new BadInputException("the body " + BoundedJson.problem(e), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        require(request.pod != null, "Pod is missing");
        require(request.names != null || request.wholeNodes != null, "Nodes and NodeNames are both missing");
        return request;
    }

    public PodInfo pod() {
        return requireNonNull(pod);
    }

    /** The candidates, in request order. */
    public List<String> nodes() {
        return candidates().names();
    }

    private Candidates candidates() {
        return wholeNodes != null ? wholeNodes : requireNonNull(names);
    }

    boolean wholeNodes() {
        return wholeNodes != null;
    }

    byte[] body() {
        return body;
    }

    List<Span> quotedNames() {
        return candidates().quoted();
    }

    List<Span> wholeSpans() {
        return candidates().whole();
    }

    private void read(JsonParser json) throws IOException {
        require(json.nextToken() == JsonToken.START_OBJECT, "the body must be a JSON object");
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (key.toLowerCase(Locale.ROOT)) {
                case "pod" -> readPod(json);
                case "nodenames" -> readNames(json);
                case "nodes" -> readNodes(json);
                default -> json.skipChildren();
            }
        }
        require(json.nextToken() == null, "the body goes on after its JSON object");
    }

    private void readPod(JsonParser json) throws IOException {
        require(json.isExpectedStartObjectToken(), "Pod must be an object");
        int from = offset(json);
        json.skipChildren();
        int length = offset(json) + 1 - from;
        // Twice what the API server accepts; a larger one is not worth building.
        require(length <= 6 << 20, "Pod is larger than any stored pod can be");
        try {
            pod = PodInfo.of(PODS.readValue(body, from, length, Pod.class));
        } catch (JsonMappingException e) {
            if (e.getCause() instanceof StreamConstraintsException limit) {
                throw limit;
            }
            throw new BadInputException(Json.wrongType("Pod", e), e);
        } catch (RuntimeException e) {
            throw new BadInputException("Pod has a null or unreadable field", e);
        }
    }

    private void readNames(JsonParser json) throws IOException {
        require(json.isExpectedStartArrayToken(), "NodeNames must be a list");
        Candidates read = new Candidates();
        while (json.nextToken() == JsonToken.VALUE_STRING) {
            read.add(json.getText(), spanOfText(json));
        }
        require(json.currentToken() == JsonToken.END_ARRAY, "NodeNames must hold only strings");
        names = read;
    }

    private void readNodes(JsonParser json) throws IOException {
        require(json.isExpectedStartObjectToken(), "Nodes must be an object with items");
        Candidates read = new Candidates();
        while (nextValueOf(json, "items")) {
            require(json.isExpectedStartArrayToken(), "Nodes.items must be a list");
            while (json.nextToken() != JsonToken.END_ARRAY) {
                require(json.isExpectedStartObjectToken(), "Nodes.items must hold only objects");
                int from = offset(json);
                readName(json, read);
                read.whole().add(new Span(from, offset(json) + 1 - from));
            }
        }
        wholeNodes = read;
    }

    private static void readName(JsonParser json, Candidates into) throws IOException {
        String name = "";
        Span where = new Span(0, 0);
        while (nextValueOf(json, "metadata")) {
            require(json.isExpectedStartObjectToken(), "Nodes.items[].metadata must be an object");
            while (nextValueOf(json, "name")) {
                require(json.currentToken() == JsonToken.VALUE_STRING, "Nodes.items[].metadata.name must be a string");
                name = json.getText();
                where = spanOfText(json);
            }
        }
        into.add(name, where);
    }

    /** Moves to the key's next value that is not null, or else to the end of the object. */
    private static boolean nextValueOf(JsonParser json, String wanted) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL && key.equalsIgnoreCase(wanted)) {
                return true;
            }
            json.skipChildren();
        }
        return false;
    }

    /** Of the string that has just been read, quotes included. */
    private static Span spanOfText(JsonParser json) {
        int from = offset(json);
        return new Span(from, (int) json.currentLocation().getByteOffset() - from);
    }

    private static int offset(JsonParser json) {
        return (int) json.currentTokenLocation().getByteOffset();
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new BadInputException(message);
        }
    }
}
