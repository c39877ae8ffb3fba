package dev.plimsoll.feature.overcommit;

/**
 * What is proven to keep a node inflated.
 *
 * @param webhook whether the API server reaches the node webhook
 * @param policy whether it applies a {@link SizePolicy}, which takes over in an outage
 */
record Safeguards(boolean webhook, boolean policy) {
    static final Safeguards ALL = new Safeguards(true, true);

    boolean allowInflating() {
        return webhook && policy;
    }

    /** With neither, the kubelet would undo a restored size within seconds, and reject the pods placed meanwhile. */
    boolean allowRestoring() {
        return webhook || policy;
    }
}
