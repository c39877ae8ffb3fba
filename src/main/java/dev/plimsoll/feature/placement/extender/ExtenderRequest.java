package dev.plimsoll.feature.placement.extender;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.decide.placement.scheduling.Candidates;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.BadInputException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A call from the scheduler. Only the pod is built: of each node it keeps where its name and its bytes lie. */
public final class ExtenderRequest implements Candidates {
    /** Twenty times the largest supported cluster. A body of tiny names would otherwise cost many times its size. */
    private static final int MOST_NODES = 100_000;

    static final int LONGEST_NAME = 253;
    private static final int LONGEST_ESCAPE = 6;

    /** The nodes in one of the two forms. {@code encoded} marks the names that have escapes or are not ASCII. */
    private record Listed(Spans quotedNames, BitSet encoded, Spans whole) {
        Listed() {
            this(new Spans(), new BitSet(), new Spans());
        }
    }

    private final byte[] body;
    private final JsonCursor json;
    private final PodInfo pod;
    private @Nullable Listed names;
    private @Nullable Listed wholeNodes;

    /** Throws a {@link BadInputException} that names what is wrong with the body. */
    public ExtenderRequest(byte[] body) {
        this.body = body;
        json = new JsonCursor(body);
        pod = RequestPod.read(json, body, key -> {
            switch (key) {
                case "nodenames" -> names = readNames();
                case "nodes" -> wholeNodes = readNodes();
                default -> json.skipValue();
            }
        });
        require(names != null || wholeNodes != null, "Nodes and NodeNames are both missing");
    }

    public PodInfo pod() {
        return pod;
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

    private Listed readNames() {
        json.requireValue('[', "NodeNames must be a list");
        Listed read = new Listed();
        json.items(() -> {
            json.requireValue('"', "NodeNames must hold only strings");
            readName(read);
        });
        return read;
    }

    private Listed readNodes() {
        json.requireValue('{', "Nodes must be an object with items");
        Listed read = new Listed();
        json.member("items", () -> {
            require(read.whole().size() == 0, "Nodes has items twice");
            json.requireValue('[', "Nodes.items must be a list");
            json.items(() -> readNode(read));
        });
        return read;
    }

    private void readNode(Listed into) {
        json.requireValue('{', "Nodes.items must hold only objects");
        int from = json.offset();
        json.member("metadata", () -> {
            json.requireValue('{', "Nodes.items[].metadata must be an object");
            json.member("name", () -> {
                json.requireValue('"', "Nodes.items[].metadata.name must be a string");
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
}
