package dev.plimsoll.feature.overcommit;

import dev.plimsoll.model.SizeAnnotations;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The labels and annotations of overcommit. */
public final class Keys {
    static final String KATALYST = SizeAnnotations.KATALYST;
    static final String OWN = SizeAnnotations.OWN;

    /** The label that puts a node in a pool. */
    public static final String POOL = KATALYST + "overcommit_node_pool";

    /** Selects nodes for the webhook. The pool label cannot: a node that has left its pool may still be held. */
    public static final String MANAGED = OWN + "overcommitted";

    /** {@code static} or {@code none}. Administrators set it too, so it is no part of the {@link #RECORD}. */
    static final String CPU_MANAGER_POLICY = OWN + "cpu-manager-policy";

    static final String GUARANTEED_CPUS = OWN + "guaranteed-cpus";
    static final String INFLATE_CAPACITY = OWN + "inflate-capacity";
    static final String FORMER_SIZES = SizeAnnotations.FORMER_SIZES;

    private static final Function<Resource, String> DYNAMIC_RATIO = perResource(OWN + "%s-dynamic-ratio");
    private static final Function<Resource, String> REASON = perResource(OWN + "%s-ratio-reason");

    /** Every annotation that Plimsoll keeps on a node. */
    static final Set<String> RECORD = Stream.of(
                    Stream.of(GUARANTEED_CPUS, INFLATE_CAPACITY, FORMER_SIZES),
                    Field.ALL.stream()
                            .flatMap(field -> Stream.of(
                                    field.realKey(), field.originalKey(), field.targetKey(), field.reportedKey())),
                    Stream.of(Resource.values())
                            .flatMap(resource -> Stream.of(
                                    configuredRatio(resource),
                                    realtimeRatio(resource),
                                    ratio(resource),
                                    dynamicRatio(resource),
                                    reason(resource))))
            .flatMap(keys -> keys)
            .collect(Collectors.toUnmodifiableSet());

    private Keys() {}

    private static Function<Resource, String> perResource(String template) {
        String cpu = template.replace("%s", "cpu");
        String memory = template.replace("%s", "memory");
        return resource -> resource == Resource.CPU ? cpu : memory;
    }

    static String configuredRatio(Resource resource) {
        return Field.allocatable(resource).annotations().configuredRatioKey();
    }

    static String realtimeRatio(Resource resource) {
        return Field.allocatable(resource).annotations().realtimeRatioKey();
    }

    /** The ratio in force, after every cap. */
    static String ratio(Resource resource) {
        return Field.allocatable(resource).annotations().ratioKey();
    }

    static String dynamicRatio(Resource resource) {
        return DYNAMIC_RATIO.apply(resource);
    }

    static String reason(Resource resource) {
        return REASON.apply(resource);
    }
}
