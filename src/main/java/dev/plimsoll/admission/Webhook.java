package dev.plimsoll.admission;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Settings;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * A feature's admission webhook; any bean of this type is found, served and registered. Unless its
 * {@link Registration} says otherwise, only the API server can call it, and goes ahead when no reply comes.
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

    /** What to be called for now. No I/O, and its name, kind and route never change. */
    Registration registration();

    /** Admission policies and bindings that go with it, to be deleted in this order when its feature is off. */
    default List<ObjectRef> madeAtRunTime() {
        return List.of();
    }

    /** Called on an event loop, so it must not block. If it fails, that counts as no reply, with a warning. */
    CompletionStage<Reply> review(Review review);
}
