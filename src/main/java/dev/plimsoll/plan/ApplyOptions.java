package dev.plimsoll.plan;

import dev.plimsoll.cluster.ObjectRef;
import java.util.function.Predicate;

/**
 * How far a pass may go.
 *
 * @param namespace for namespaced objects that name none
 * @param recreate whether a change that cannot be made in place deletes the object and creates it again
 * @param keep members that are never deleted
 */
public record ApplyOptions(String namespace, Force force, boolean recreate, Predicate<ObjectRef> keep) {
    /** When fields are taken from another manager. */
    public enum Force {
        NEVER,
        /** Only on objects that are in the set already, which is how drift is repaired. */
        MEMBERS,
        /** Also takes objects from other sets. */
        ALWAYS
    }

    public static ApplyOptions in(String namespace) {
        return new ApplyOptions(namespace, Force.NEVER, false, ref -> false);
    }

    public ApplyOptions forcing(Force when) {
        return new ApplyOptions(namespace, when, recreate, keep);
    }

    public ApplyOptions recreating(boolean allowed) {
        return new ApplyOptions(namespace, force, allowed, keep);
    }

    public ApplyOptions keeping(Predicate<ObjectRef> kept) {
        return new ApplyOptions(namespace, force, recreate, kept);
    }
}
