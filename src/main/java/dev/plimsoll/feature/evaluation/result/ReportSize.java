package dev.plimsoll.feature.evaluation.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Adds up a result as it is built. A script can return one large object a million times, so the end would be too late. */
public final class ReportSize {
    private final int limit;
    private long bytes;

    public ReportSize(int limit) {
        this.limit = limit;
    }

    /** Counts an item of a list, and returns it. */
    public ObjectNode count(ObjectNode item) {
        add(item.toString().getBytes(UTF_8).length + 1);
        return item;
    }

    /** Counts text that will be written as base64, and returns it. */
    public String countEncoded(String text) {
        add(text.getBytes(UTF_8).length * 4L / 3);
        return text;
    }

    private void add(long more) {
        bytes += more;
        if (bytes > limit) {
            throw new PolicyException(
                    "spec",
                    "the report would be over --max-report-size (" + limit
                            + " bytes); report fewer objects, or turn collectResources off");
        }
    }
}
