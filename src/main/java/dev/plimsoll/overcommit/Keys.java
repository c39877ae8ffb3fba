package dev.plimsoll.overcommit;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The labels, annotations and taint of overcommit. */
public final class Keys {
    static final String KATALYST = "katalyst.kubewharf.io/";
    static final String OWN = "plimsoll.dev/";

    /** The label that puts a node in a pool. */
    public static final String POOL = KATALYST + "overcommit_node_pool";

    /** Selects nodes for the webhook. The pool label cannot: a node that has left its pool may still be held. */
    public static final String MANAGED = OWN + "overcommitted";

    public static final String OVER_TARGET = OWN + "over-target";

    static final String GUARANTEED_CPUS = OWN + "guaranteed-cpus";
    static final String INFLATE_CAPACITY = OWN + "inflate-capacity";
    static final String FORMER_SIZES = OWN + "former-sizes";

    /** Every annotation that Plimsoll keeps on a node. */
    static final Set<String> RECORD = Stream.of(
                    Stream.of(GUARANTEED_CPUS, INFLATE_CAPACITY, FORMER_SIZES),
                    Field.ALL.stream()
                            .flatMap(field -> Stream.of(field.realKey(), field.originalKey(), field.targetKey())),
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

    static String configuredRatio(Resource resource) {
        return KATALYST + resource + "_overcommit_ratio";
    }

    static String realtimeRatio(Resource resource) {
        return KATALYST + "realtime_" + resource + "_overcommit_ratio";
    }

    /** The ratio in force, after every cap. */
    static String ratio(Resource resource) {
        return OWN + resource + "-ratio";
    }

    static String dynamicRatio(Resource resource) {
        return OWN + resource + "-dynamic-ratio";
    }

    static String reason(Resource resource) {
        return OWN + resource + "-ratio-reason";
    }
}
