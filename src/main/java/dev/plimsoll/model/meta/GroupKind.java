package dev.plimsoll.model.meta;

/** A kind in any version. Its text is the ApplySet convention's: {@code Deployment.apps}, {@code ConfigMap}. */
public record GroupKind(String group, String kind) implements Comparable<GroupKind> {
    public static GroupKind of(ResourceType type) {
        return new GroupKind(type.group(), type.kind());
    }

    public static GroupKind parse(String text) {
        int dot = text.indexOf('.');
        return dot < 0 ? new GroupKind("", text) : new GroupKind(text.substring(dot + 1), text.substring(0, dot));
    }

    /** The same for every version of one object. */
    public static String identity(ObjectRef ref) {
        return of(ref.type()) + " " + ref.key();
    }

    @Override
    public int compareTo(GroupKind other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return group.isEmpty() ? kind : kind + "." + group;
    }
}
