package dev.plimsoll.applyset.verbs;

import dev.plimsoll.model.meta.ObjectRef;
import java.util.List;
import java.util.function.Predicate;

/**
 * What an apply or a destroy is allowed to do.
 *
 * @param namespace for namespaced objects that name none
 * @param recreate whether a change that cannot be made in place deletes the object and creates it again
 * @param dataLoss the objects that may be re-created although stored data goes with them, by {@link #consentFor}
 * @param keep members that are never deleted
 * @param purge whether a Namespace or CRD is deleted although it holds objects outside the set
 * @param showsValues whether changes carry their whole diff, or just enough to tell that there is one
 */
public record ApplyOptions(
        String namespace,
        Force force,
        boolean recreate,
        List<String> dataLoss,
        Predicate<ObjectRef> keep,
        boolean purge,
        boolean showsValues) {
    /** When fields are taken from another manager. */
    public enum Force {
        NEVER,
        /** Only on objects that are in the set already, which is how drift is repaired. */
        MEMBERS,
        /** Also takes objects from other sets. */
        ALWAYS
    }

    public static ApplyOptions in(String namespace) {
        return new ApplyOptions(namespace, Force.NEVER, false, List.of(), ref -> false, false, true);
    }

    public ApplyOptions forcing(Force when) {
        return new ApplyOptions(namespace, when, recreate, dataLoss, keep, purge, showsValues);
    }

    public ApplyOptions recreating(boolean allowed) {
        return new ApplyOptions(namespace, force, allowed, dataLoss, keep, purge, showsValues);
    }

    public ApplyOptions allowingDataLoss(List<String> objects) {
        return new ApplyOptions(namespace, force, recreate, List.copyOf(objects), keep, purge, showsValues);
    }

    public ApplyOptions keeping(Predicate<ObjectRef> kept) {
        return new ApplyOptions(namespace, force, recreate, dataLoss, kept, purge, showsValues);
    }

    public ApplyOptions purging(boolean allowed) {
        return new ApplyOptions(namespace, force, recreate, dataLoss, keep, allowed, showsValues);
    }

    public ApplyOptions withoutValues() {
        return new ApplyOptions(namespace, force, recreate, dataLoss, keep, purge, false);
    }

    public boolean allowsDataLoss(ObjectRef ref) {
        return dataLoss.stream().anyMatch(consentFor(ref)::equalsIgnoreCase);
    }

    /** Such as {@code PersistentVolumeClaim/shop/data}. */
    public static String consentFor(ObjectRef ref) {
        return ref.type().kind() + "/" + ref.key();
    }
}
