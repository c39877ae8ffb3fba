package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.Json;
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

    /** Made on 1 January 2030, under the default limit on maxWait. */
    static StoredGuard stored(String namespace, String name, String spec) {
        String metadata =
                "namespace: %1$s, name: %2$s, uid: %1$s-%2$s, generation: 1, creationTimestamp: '2030-01-01T00:00:00Z'"
                        .formatted(namespace, name);
        return StoredGuard.of(
                Json.tree(YamlText.parse("{metadata: {" + metadata + "}, spec: {" + spec + "}}", "the test")),
                new GuardOptions().longestWait());
    }

    static ObjectNode runningPod() {
        ObjectNode pod = TestPod.pod("p").get();
        pod.putObject("status").put("phase", "Running").put("podIP", Ports.LOOPBACK);
        return pod;
    }
}
