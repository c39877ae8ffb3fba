package dev.plimsoll.decide.placement;

import dev.plimsoll.model.text.BadInputException;

/** A policy's identity. Namesakes in two namespaces are two policies. */
public record TasPolicyId(String namespace, String name) implements Comparable<TasPolicyId> {
    /** From {@code namespace/name}. */
    public static TasPolicyId parse(String text) {
        if (!text.matches("[a-z0-9-]+/[a-z0-9.-]+")) {
            throw new BadInputException("\"" + text + "\" is not NAMESPACE/NAME");
        }
        int slash = text.indexOf('/');
        return new TasPolicyId(text.substring(0, slash), text.substring(slash + 1));
    }

    @Override
    public int compareTo(TasPolicyId other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
