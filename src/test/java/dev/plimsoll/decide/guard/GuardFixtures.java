package dev.plimsoll.decide.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.TestPod;
import java.time.Duration;

/** Guards and pods for tests that need no cluster. */
public final class GuardFixtures {
    public static final String PROBE = "selector: {}, probe: {port: 8080, metric: jobs}";
    public static final Duration LONGEST_WAIT = Duration.ofDays(1);

    private GuardFixtures() {}

    /** From the fields of a spec, in YAML's flow style. */
    public static Guard guard(String spec) {
        return Guard.of(YamlText.parse("{metadata: {name: g}, spec: {" + spec + "}}", "the test"), LONGEST_WAIT);
    }

    /** Made on 1 January 2030, under the default limit on maxWait. */
    public static Parsed<Guard> stored(String namespace, String name, String spec) {
        String metadata =
                "namespace: %1$s, name: %2$s, uid: %1$s-%2$s, generation: 1, creationTimestamp: '2030-01-01T00:00:00Z'"
                        .formatted(namespace, name);
        return Parsed.of(
                DeletionGuard.TYPE,
                YamlText.parse("{metadata: {" + metadata + "}, spec: {" + spec + "}}", "the test"),
                whole -> Guard.of(whole, LONGEST_WAIT));
    }

    public static ObjectNode runningPod() {
        ObjectNode pod = TestPod.pod("p").get();
        pod.putObject("status").put("phase", "Running").put("podIP", Ports.LOOPBACK);
        return pod;
    }
}
