package dev.plimsoll.decide.placement;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.Operator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gives violating nodes the labels of the rules that hold, one winner for each key. */
public final class Labeling implements StrategyType.Enforceable {
    private record Offer(NodeMark mark, Rule rule) {}

    @Override
    public String name() {
        return "labeling";
    }

    @Override
    public boolean readsLabels() {
        return true;
    }

    @Override
    public List<String> problems(Strategy strategy) {
        List<String> problems = new ArrayList<>();
        for (int i = 0; i < strategy.rules().size(); i++) {
            for (String label : strategy.rules().get(i).labels()) {
                if (mark(strategy, label).isEmpty()) {
                    problems.add("rules[" + i + "].labels: \"" + label
                            + "\" is not a legal key=value label, and is skipped");
                }
            }
        }
        offersByKey(strategy).forEach((key, offers) -> {
            if (offers.stream().map(offer -> offer.rule().operator()).distinct().count() > 1) {
                problems.add("rules with different operators set " + key + ", which is skipped where they both hold");
            }
        });
        return problems;
    }

    @Override
    public Set<NodeMark> declares(Strategy strategy) {
        return offersByKey(strategy).values().stream()
                .flatMap(List::stream)
                .map(Offer::mark)
                .collect(toSet());
    }

    @Override
    public List<DesiredMark> enforce(Strategy strategy, Readings readings) {
        BitSet violating = readings.violating(strategy);
        List<DesiredMark> desired = new ArrayList<>();
        for (List<Offer> offers : offersByKey(strategy).values()) {
            List<BitSet> holding =
                    offers.stream().map(offer -> readings.holds(offer.rule())).toList();
            List<BitSet> won = offers.stream().map(offer -> new BitSet()).toList();
            violating.stream()
                    .forEach(row -> winner(offers, holding, readings, row)
                            .ifPresent(i -> won.get(i).set(row)));
            for (int i = 0; i < offers.size(); i++) {
                String why = strategy.describe() + ": " + offers.get(i).rule().describe();
                desired.add(new DesiredMark(offers.get(i).mark(), new Finding(won.get(i), why)));
            }
        }
        return desired;
    }

    /** The holding rule whose value is furthest in its operator's direction; the earliest on a tie. */
    private static OptionalInt winner(List<Offer> offers, List<BitSet> holding, Readings readings, int row) {
        int best = -1;
        for (int i = 0; i < offers.size(); i++) {
            if (!holding.get(i).get(row)) {
                continue;
            }
            if (best < 0) {
                best = i;
                continue;
            }
            Rule rule = offers.get(i).rule();
            Rule leader = offers.get(best).rule();
            if (rule.operator() != leader.operator()) {
                return OptionalInt.empty();
            }
            if (rule.operator() != Operator.EQUALS
                    && rule.operator().accepts(value(readings, rule, row).compareTo(value(readings, leader, row)))) {
                best = i;
            }
        }
        return best < 0 ? OptionalInt.empty() : OptionalInt.of(best);
    }

    private static BigDecimal value(Readings readings, Rule rule, int row) {
        return readings.fresh(rule.metric(), row).orElseThrow().value();
    }

    private static Map<String, List<Offer>> offersByKey(Strategy strategy) {
        return strategy.rules().stream()
                .flatMap(rule -> rule.labels().stream()
                        .flatMap(label -> mark(strategy, label).stream())
                        .map(mark -> new Offer(mark, rule)))
                .collect(groupingBy(offer -> offer.mark().key(), TreeMap::new, Collectors.toList()));
    }

    private static Optional<NodeMark> mark(Strategy strategy, String label) {
        int equals = label.indexOf('=');
        if (equals < 0) {
            return Optional.empty();
        }
        String key = "telemetry.aware.scheduling." + strategy.policy().name() + "/" + label.substring(0, equals);
        return Optional.of(new NodeMark(key, label.substring(equals + 1))).filter(NodeMark::legal);
    }
}
