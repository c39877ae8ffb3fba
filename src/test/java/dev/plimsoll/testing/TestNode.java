package dev.plimsoll.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.sandbox.simulation.Simulated;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Builds a Ready node, by default of 8 CPUs and 32Gi. */
public final class TestNode implements Supplier<ObjectNode> {
    private final ObjectNode node;

    private TestNode(ObjectNode node) {
        this.node = node;
    }

    public static TestNode node(String name) {
        return node(name, "8", "32Gi");
    }

    public static TestNode node(String name, String cpu, String memory) {
        return new TestNode(Simulated.node(name, cpu, memory, Instant.now()));
    }

    public TestNode label(String key, String value) {
        node.withObject("/metadata/labels").put(key, value);
        return this;
    }

    public TestNode annotation(String key, String value) {
        node.withObject("/metadata/annotations").put(key, value);
        return this;
    }

    public TestNode taint(String key, String effect) {
        node.withArray("/spec/taints").addObject().put("key", key).put("effect", effect);
        return this;
    }

    public TestNode address(String ip) {
        node.withArray("/status/addresses")
                .addObject()
                .put("type", "InternalIP")
                .put("address", ip);
        return this;
    }

    /** The simulated kubelets leave it, and its pods, to the test. */
    public TestNode withoutKubelet() {
        node.withObject("/metadata/annotations").remove(List.of(Simulated.CPU, Simulated.MEMORY));
        return this;
    }

    public TestNode edit(Consumer<ObjectNode> change) {
        change.accept(node);
        return this;
    }

    @Override
    public ObjectNode get() {
        return node.deepCopy();
    }
}
