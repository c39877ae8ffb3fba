package dev.plimsoll.applyset;

import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.plan.Change;
import dev.plimsoll.plan.GroupKind;

/**
 * Why the server refused an object, published beside its blocked {@link Change}.
 *
 * @param otherwise what is expected to happen if the rest of the set removes the cause
 */
record Refusal(ApiException error, Change otherwise) {
    static String key(ObjectRef ref) {
        return "refusal of " + GroupKind.identity(ref);
    }
}
