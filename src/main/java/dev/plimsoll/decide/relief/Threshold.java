package dev.plimsoll.decide.relief;

import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A node is hot while any of the rules holds on it, or with {@code allOf} while all do. */
public record Threshold(List<Rule> rules, boolean allOf) {
    /** No node is ever hot by it, nor measured. */
    public static final Threshold NONE = new Threshold(List.of(), false);

    /** The rules that pass the test, if they make a node hot; else none. */
    List<Rule> broken(Predicate<Rule> holds) {
        List<Rule> broken = new ArrayList<>();
        for (Rule rule : rules) {
            if (holds.test(rule)) {
                broken.add(rule);
            }
        }
        return allOf && broken.size() < rules.size() ? List.of() : broken;
    }

    /** Whether the node has a fresh reading of any of the metrics. Without one, not hot does not mean cool. */
    boolean measured(ClusterSnapshot cluster, String node) {
        for (Rule rule : rules) {
            if (cluster.reading(rule.metric(), node).isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** How far the node's readings are past the rules that hold, in all. */
    double excess(ClusterSnapshot cluster, String node) {
        return rules.stream()
                .mapToDouble(rule -> breaking(cluster, rule, node)
                        .map(reading -> Math.abs(reading.approximate() - (double) rule.target()))
                        .orElse(0.0))
                .sum();
    }

    /** The node's fresh reading, if the rule holds for it. */
    static Optional<Reading> breaking(ClusterSnapshot cluster, Rule rule, String node) {
        return cluster.reading(rule.metric(), node).filter(reading -> rule.holds(reading.value()));
    }
}
