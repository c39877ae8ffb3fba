package dev.plimsoll.savings;

import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.NodeInfo;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NodePoolTest {
    private static final List<NodeInfo> NODES = Stream.of(
                    node("a").label("karpenter.sh/nodepool", "spot").label("pool", "x"),
                    node("b").label("karpenter.sh/nodepool", "spot").label("node.kubernetes.io/instance-type", "big"),
                    node("c").label("pool", "x").label("node-role.kubernetes.io/control-plane", ""),
                    node("d"))
            .map(node -> NodeInfo.of(node.get()))
            .toList();
    private static final List<NodePool> POOLS = NodePool.of(NODES, null);

    @Test
    void theUsualLabelsOrTheGivenOneNameThePools() {
        assertThat(POOLS).map(NodePool::name).containsExactly("spot", "(control plane)", "(unlabelled)");
        assertThat(NodePool.of(NODES, "pool"))
                .map(NodePool::name)
                .containsExactly("(unlabelled)", "(control plane)", "x");
        assertThatThrownBy(() -> NodePool.of(NODES, "pol")).hasMessage("--pool-label: no node has the label pol");
    }

    @Test
    void anInstanceTypesPriceComesBeforeItsPools() {
        NodePool spot = POOLS.get(0);
        assertThat(NodePrices.parse(List.of("9", "spot=1", "big=2")).monthly(spot, spot.nodes()))
                .contains(new BigDecimal("2190.00"));
        assertThat(NodePrices.parse(List.of("big=2")).monthly(spot, spot.nodes()))
                .isEmpty();
    }

    @Test
    void aPriceThatCouldBeMisreadIsRefused() {
        assertThatThrownBy(() -> NodePrices.parse(List.of("0,38")))
                .hasMessageContaining("with a point and no currency");
        assertThatThrownBy(() -> NodePrices.parse(List.of("spt=1")).check(POOLS))
                .hasMessageContaining("no pool or instance type is called spt");
    }
}
