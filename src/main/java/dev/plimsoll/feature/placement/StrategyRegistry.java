package dev.plimsoll.feature.placement;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Sets;
import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.StrategyType;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.Metric;
import io.quarkus.arc.All;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jboss.logging.Logger;

/** The strategy types, and for each the strategies that mark nodes. Thread-safe. */
@ApplicationScoped
public class StrategyRegistry {
    private static final Logger LOG = Logger.getLogger(StrategyRegistry.class);

    private record Entry(StrategyType type, List<Strategy> strategies) {}

    private final Map<String, Entry> entries = new TreeMap<>();
    private final Set<NodeMark> toCleanUp = new HashSet<>();
    private final Set<NodeMark> abandoned = new HashSet<>();

    public StrategyRegistry(@All List<StrategyType> types) {
        types.forEach(type -> entries.put(type.name(), new Entry(type, new ArrayList<>())));
    }

    /** Starts the type with no strategies, discarding any that it had. */
    public synchronized void register(StrategyType type) {
        entries.put(type.name(), new Entry(type, new ArrayList<>()));
    }

    /** Drops the type and its strategies, and leaves their marks on the nodes. An unknown type is ignored. */
    public synchronized void unregister(String type) {
        strategies(type).forEach(strategy -> abandoned.addAll(strategy.declared()));
        entries.remove(type);
    }

    public synchronized boolean isRegistered(String type) {
        return entries.containsKey(type);
    }

    public synchronized List<String> types() {
        return List.copyOf(entries.keySet());
    }

    public synchronized Optional<StrategyType> type(String name) {
        return Optional.ofNullable(entries.get(name)).map(Entry::type);
    }

    public synchronized List<Strategy> strategies(String type) {
        Entry entry = entries.get(type);
        return entry == null ? List.of() : List.copyOf(entry.strategies());
    }

    /** Skips a duplicate, a strategy of an unregistered type, and one that can mark nothing. */
    public synchronized void add(Strategy strategy) {
        Entry entry = entries.get(strategy.type().name());
        if (entry != null
                && !strategy.declared().isEmpty()
                && entry.strategies().stream().noneMatch(strategy::sameAs)) {
            entry.strategies().add(strategy);
            abandoned.removeAll(strategy.declared());
        }
    }

    /**
     * Removes every equal entry. Even if there was none, the next pass takes back its marks where nothing else earns
     * them.
     */
    public synchronized void remove(Strategy strategy) {
        Entry entry = entries.get(strategy.type().name());
        if (entry != null) {
            entry.strategies().removeIf(stored -> stored.equals(strategy) || stored.sameAs(strategy));
        }
        toCleanUp.addAll(strategy.declared());
    }

    /** Makes the stored strategies those of these policies, changing only what differs. */
    synchronized void follow(Collection<PlacementPolicy> policies) {
        Set<Strategy> wanted = policies.stream()
                .flatMap(policy -> policy.strategies().stream())
                .collect(toCollection(HashSet::new));
        for (Strategy stored : stored()) {
            if (!wanted.remove(stored)) {
                remove(stored);
            }
        }
        wanted.forEach(this::add);
    }

    /** A registry with the same types and strategies, for trying a change out. */
    synchronized StrategyRegistry copy() {
        StrategyRegistry copy =
                new StrategyRegistry(entries.values().stream().map(Entry::type).toList());
        stored().forEach(copy::add);
        return copy;
    }

    /**
     * Runs every strategy, for the marks that its policy may set. One that throws is logged and keeps its marks, and the
     * rest go on.
     */
    public synchronized Enforcement enforce(Readings readings, BiPredicate<TasPolicyId, NodeMark> allowed) {
        List<DesiredMark> earnings = new ArrayList<>();
        Map<NodeMark, Enforcement.Claim> claims = new HashMap<>();
        List<Strategy> tainting = new ArrayList<>();
        toCleanUp.forEach(mark -> claims.put(mark, Enforcement.Claim.NONE));
        toCleanUp.clear();
        abandoned.forEach(mark -> claims.put(mark, Enforcement.Claim.FROZEN));
        for (Strategy strategy : stored()) {
            Set<NodeMark> marks = Sets.filter(strategy.declared(), mark -> allowed.test(strategy.policy(), mark));
            if (!marks.isEmpty()) {
                Enforcement.Claim claim = run(strategy, marks, readings, earnings);
                marks.forEach(mark -> claims.merge(mark, claim, Enforcement.Claim::strongest));
            }
            if (marks.contains(NodeMark.TAINT)) {
                tainting.add(strategy);
            }
        }
        return new Enforcement(earnings, claims, tainting);
    }

    private static Enforcement.Claim run(
            Strategy strategy, Set<NodeMark> marks, Readings readings, List<DesiredMark> earnings) {
        try {
            earnings.addAll(((StrategyType.Enforceable) strategy.type())
                    .enforce(strategy, readings).stream()
                            .filter(earning -> marks.contains(earning.mark()))
                            .toList());
        } catch (RuntimeException e) {
            LOG.errorf(e, "cannot enforce %s", strategy.describe());
            return Enforcement.Claim.FROZEN;
        }
        boolean known = strategy.rules().stream()
                .allMatch(rule -> readings.metric(rule.metric()).phase() == Metric.Phase.KNOWN);
        return new Enforcement.Claim(strategy.holdFor(), !known, false);
    }

    /** In a fixed order, so that every pass gives the same reasons. */
    private List<Strategy> stored() {
        return entries.values().stream()
                .flatMap(entry -> entry.strategies().stream())
                .sorted(Comparator.comparing(Strategy::policy))
                .toList();
    }
}
