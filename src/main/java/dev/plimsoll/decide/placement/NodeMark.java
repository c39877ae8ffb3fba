package dev.plimsoll.decide.placement;

import dev.plimsoll.model.NodeTaint;
import java.util.regex.Pattern;

/** A node label, or {@link #TAINT}. */
public record NodeMark(String key, String value) {
    /** Stands for {@link NodeTaint#HOT}. No strategy can make a label with this key. */
    public static final NodeMark TAINT = new NodeMark(NodeTaint.HOT.key(), "");

    private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    private static final Pattern KEY = Pattern.compile("([a-z0-9][-a-z0-9.]{0,252}/)?" + NAME);
    private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");
    private static final Pattern RESERVED = Pattern.compile("(.*\\.)?(kubernetes|k8s)\\.io/.*");

    /**
     * Whether the API server would take it, and it is not in Kubernetes' own domains. One illegal label would fail a
     * node's whole patch.
     */
    public boolean legal() {
        return KEY.matcher(key).matches()
                && VALUE.matcher(value).matches()
                && !RESERVED.matcher(key).matches();
    }

    @Override
    public String toString() {
        return equals(TAINT) ? NodeTaint.HOT.toString() : key + "=" + value;
    }
}
