package dev.plimsoll.overcommit;

import java.util.Set;
import java.util.function.Function;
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

    private static final Function<Resource, String> CONFIGURED_RATIO = perResource(KATALYST + "%s_overcommit_ratio");
    private static final Function<Resource, String> REALTIME_RATIO =
            perResource(KATALYST + "realtime_%s_overcommit_ratio");
    private static final Function<Resource, String> RATIO = perResource(OWN + "%s-ratio");
    private static final Function<Resource, String> DYNAMIC_RATIO = perResource(OWN + "%s-dynamic-ratio");
    private static final Function<Resource, String> REASON = perResource(OWN + "%s-ratio-reason");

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

    private static Function<Resource, String> perResource(String template) {
        String cpu = template.replace("%s", "cpu");
        String memory = template.replace("%s", "memory");
        return resource -> resource == Resource.CPU ? cpu : memory;
    }

    static String configuredRatio(Resource resource) {
        return CONFIGURED_RATIO.apply(resource);
    }

    static String realtimeRatio(Resource resource) {
        return REALTIME_RATIO.apply(resource);
    }

    /** The ratio in force, after every cap. */
    static String ratio(Resource resource) {
        return RATIO.apply(resource);
    }

    static String dynamicRatio(Resource resource) {
        return DYNAMIC_RATIO.apply(resource);
    }

    static String reason(Resource resource) {
        return REASON.apply(resource);
    }
}
