package dev.plimsoll.replay;

import static dev.plimsoll.model.ResourceName.CPU;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.SetNodeSize;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.simulate.SimulatedPolicy;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The realtime formula of Katalyst's node agent, which looks only at the latest reading. */
record KatalystPolicy(Inflation inflation) implements SimulatedPolicy {
    @Override
    public List<Action> pass(ClusterSnapshot cluster) {
        List<Action> actions = new ArrayList<>();
        for (NodeInfo node : cluster.nodes().values()) {
            Size requested = cluster.requestedOn(node.name());
            Map<SizeField, String> sizes = new EnumMap<>(SizeField.class);
            for (ResourceName resource : inflation.resources()) {
                long real = resource.of(node.real());
                cluster.reading(resource.metric(), node.name())
                        .map(reading -> (long) (real
                                * ratio(resource, reading.approximate() / 100, (double) resource.of(requested) / real)))
                        .filter(amount -> amount != resource.of(node.advertised()))
                        .ifPresent(amount -> sizes.put(
                                SizeField.allocatable(resource), resource == CPU ? amount + "m" : amount.toString()));
            }
            if (!sizes.isEmpty()) {
                actions.add(new SetNodeSize(node, sizes, Map.of(), Map.of(), "Katalyst's realtime ratio"));
            }
        }
        return actions;
    }

    /** {@code used} and {@code requested} are shares of the node's real size. */
    private double ratio(ResourceName resource, double used, double requested) {
        double target = requireNonNullElse(inflation.katalystTarget(), resource.katalystTargetLoad()) / 100.0;
        double expectedPodLoad = resource == CPU ? 0.4 : 0.8;
        double realtime = requested == 0
                ? 1
                : (target - used) / Math.max(expectedPodLoad, Math.min(1, used / requested)) + requested;
        return Math.max(
                1,
                Math.min(Math.rint(100 * realtime) / 100, inflation.maxRatio().doubleValue()));
    }
}
