package dev.plimsoll.decide.placement;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Size;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Numbers the nodes in name order, so that a rule is one pass over arrays. One more row stands for any unknown node.
 */
public final class NodeRows {
    private final List<String> names;
    private final Size[] real;
    private final Size smallest;
    private final NameTable byBytes;
    private final Map<String, Integer> rows = new HashMap<>();

    public NodeRows(Collection<NodeInfo> nodes) {
        List<NodeInfo> sorted =
                nodes.stream().sorted(Comparator.comparing(NodeInfo::name)).toList();
        names = sorted.stream().map(NodeInfo::name).toList();
        real = sorted.stream().map(NodeInfo::real).toArray(Size[]::new);
        smallest = new Size(
                Stream.of(real).mapToLong(Size::cpuMillis).min().orElse(0),
                Stream.of(real).mapToLong(Size::memoryBytes).min().orElse(0));
        names.forEach(name -> rows.put(name, rows.size()));
        byBytes = new NameTable(names);
    }

    /** How many nodes there are, which is also the row of an unknown one. */
    public int count() {
        return names.size();
    }

    public int row(String node) {
        Integer row = rows.get(node);
        return row == null ? names.size() : row;
    }

    /** As {@link #row(String)}, for the name that lies there. */
    public int row(byte[] utf8, int from, int to) {
        return byBytes.indexOf(utf8, from, to);
    }

    public String name(int row) {
        return names.get(row);
    }

    public List<String> names() {
        return names;
    }

    /** The known nodes among these rows. */
    public List<String> names(BitSet chosen) {
        return chosen.stream().filter(row -> row < count()).mapToObj(names::get).toList();
    }

    /** The nodes whose real size is below these requests. One that has not reported its size is not among them. */
    public BitSet smallerThan(Size requests) {
        BitSet small = new BitSet();
        if (!requests.fitsIn(smallest)) {
            for (int row = 0; row < real.length; row++) {
                if (!requests.fitsIn(real[row]) && !real[row].equals(Size.ZERO)) {
                    small.set(row);
                }
            }
        }
        return small;
    }

    public Size real(int row) {
        return real[row];
    }
}
