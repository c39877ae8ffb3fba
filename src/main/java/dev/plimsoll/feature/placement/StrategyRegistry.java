package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.DontSchedule;
import dev.plimsoll.decide.placement.Labeling;
import dev.plimsoll.decide.placement.ScheduleOnMetric;
import dev.plimsoll.decide.placement.StrategyType;
import dev.plimsoll.decide.placement.labels.LabelConfig;
import dev.plimsoll.decide.placement.labels.LabelDecider;
import dev.plimsoll.decide.placement.labels.LabelState;
import dev.plimsoll.model.ClusterSnapshot;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** The types of strategy that policies may use, and that are enforced. Thread-safe. */
@ApplicationScoped
public class StrategyRegistry {
    private static final Logger LOG = Logger.getLogger(StrategyRegistry.class);

    private final SortedMap<String, StrategyType> types = new ConcurrentSkipListMap<>();

    public StrategyRegistry() {
        Stream.of(new DontSchedule(), new ScheduleOnMetric(), new Deschedule(), new Labeling())
                .forEach(type -> types.put(type.name(), type));
    }

    /** Policies that are read from now on may use it. */
    public void register(StrategyType type) {
        types.put(type.name(), type);
    }

    /** Its strategies are no longer enforced, and their labels stay on the nodes. An unknown type is ignored. */
    public void unregister(String type) {
        types.remove(type);
    }

    public SortedMap<String, StrategyType> types() {
        return Collections.unmodifiableSortedMap(types);
    }

    /** Runs the policies' strategies of the registered types. One that throws is logged, and the rest go on. */
    public Decision<LabelState> enforce(ClusterSnapshot cluster, LabelConfig config, LabelState last) {
        Decision<LabelState> decision = new LabelDecider(Set.copyOf(types.keySet())).decide(cluster, config, last);
        decision.state()
                .broken()
                .forEach((strategy, cause) -> LOG.errorf(cause, "cannot enforce %s", strategy.describe()));
        return decision;
    }
}
