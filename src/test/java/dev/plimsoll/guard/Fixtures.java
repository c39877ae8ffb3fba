package dev.plimsoll.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.YamlText;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.TestPod;

/** Guards and pods for tests that need no cluster. */
final class Fixtures {
    static final String PROBE = "selector: {}, probe: {port: 8080, metric: jobs}";

    private Fixtures() {}

    /** From the fields of a spec, in YAML's flow style. */
    static Guard guard(String spec) {
        return Guard.of(YamlText.parse("{metadata: {name: g}, spec: {" + spec + "}}", "the test"));
    }

    static ObjectNode runningPod() {
        ObjectNode pod = TestPod.pod("p").get();
        pod.putObject("status").put("phase", "Running").put("podIP", Ports.LOOPBACK);
        return pod;
    }
}
