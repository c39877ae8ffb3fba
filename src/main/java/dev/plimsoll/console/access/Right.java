package dev.plimsoll.console.access;

/**
 * What a caller must be allowed. These are resources that exist only in RBAC: a right on the URL would not do, as every
 * cluster lets all its users get {@code /api/*}.
 */
enum Right {
    READ("get", "explanations"),
    WHAT_IF("create", "whatifs");

    static final String GROUP = "plimsoll.dev";

    final String verb;
    final String resource;

    Right(String verb, String resource) {
        this.verb = verb;
        this.resource = resource;
    }

    @Override
    public String toString() {
        return verb + " " + resource + "." + GROUP;
    }
}
