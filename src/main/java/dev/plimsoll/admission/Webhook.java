package dev.plimsoll.admission;

import dev.plimsoll.cluster.Settings;
import java.util.concurrent.CompletionStage;

/**
 * A feature's admission webhook; any bean of this type is found, served and registered. It fails open: the API server
 * goes ahead when no reply comes.
 */
public interface Webhook {
    enum Need {
        YES,
        NO,
        /** The caches that would tell are not current, so whatever is registered stays. */
        UNKNOWN
    }

    boolean enabled(Settings settings);

    /** No I/O. Call {@link Admission#wake} when the answer or the registration changes. */
    Need need();

    /** What to be called for now. No I/O, and its name and kind never change. */
    Registration registration();

    /** Called on an event loop, so it must not block. If it fails, the request is allowed with a warning. */
    CompletionStage<Reply> review(Review review);
}
