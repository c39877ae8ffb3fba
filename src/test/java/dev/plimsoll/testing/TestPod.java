package dev.plimsoll.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.sandbox.simulation.Simulated;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Builds a pod of one container, by default in {@code default} and with no requests. */
public final class TestPod implements Supplier<ObjectNode> {
    private final ObjectNode pod;

    private TestPod(String name) {
        pod = ResourceType.POD.named("default", name).skeleton();
        pod.withArray("/spec/containers").addObject().put("name", "main").put("image", "example.invalid/app");
    }

    public static TestPod pod(String name) {
        return new TestPod(name);
    }

    public TestPod in(String namespace) {
        pod.withObject("/metadata").put("namespace", namespace);
        return this;
    }

    public TestPod on(String node) {
        pod.withObject("/spec").put("nodeName", node);
        return this;
    }

    public TestPod label(String key, String value) {
        pod.withObject("/metadata/labels").put(key, value);
        return this;
    }

    public TestPod annotation(String key, String value) {
        pod.withObject("/metadata/annotations").put(key, value);
        return this;
    }

    public TestPod requests(String cpu, String memory) {
        pod.withObject("/spec/containers/0/resources/requests").put("cpu", cpu).put("memory", memory);
        return this;
    }

    /** What metrics.k8s.io counts for it once it runs. */
    public TestPod uses(String cpu, String memory) {
        return annotation(Simulated.CPU_USAGE, cpu).annotation(Simulated.MEMORY_USAGE, memory);
    }

    public TestPod selecting(String label, String value) {
        pod.withObject("/spec/nodeSelector").put(label, value);
        return this;
    }

    /** An apps/v1 owner that does not exist, so a controller manager would collect the pod. */
    public TestPod ownedBy(String kind, String name) {
        pod.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", "apps/v1")
                .put("kind", kind)
                .put("name", name)
                .put(
                        "uid",
                        UUID.nameUUIDFromBytes((kind + name).getBytes(UTF_8)).toString())
                .put("controller", true);
        return this;
    }

    public TestPod edit(Consumer<ObjectNode> change) {
        change.accept(pod);
        return this;
    }

    @Override
    public ObjectNode get() {
        return pod.deepCopy();
    }
}
