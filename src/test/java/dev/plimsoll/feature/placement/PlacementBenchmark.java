package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static dev.plimsoll.testing.TestPolicy.above;
import static dev.plimsoll.testing.TestPolicy.rule;
import static dev.plimsoll.testing.TestPolicy.strategy;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.labels.LabelConfig;
import dev.plimsoll.decide.placement.labels.LabelState;
import dev.plimsoll.decide.placement.policy.AppliedPolicies;
import dev.plimsoll.feature.placement.extender.ExtenderReply;
import dev.plimsoll.feature.placement.extender.ExtenderRequest;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestReadings;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Placement on 5,000 nodes, from a request's bytes to the reply's, without the network. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class PlacementBenchmark {
    private final LabelLoop loop = new LabelLoop();
    private final ExtenderCalls.Connection connection = new ExtenderCalls.Connection(false);
    private Placer placer;
    private ReadingsCache cache;
    private byte[] body;

    @Setup
    public void build() {
        IntStream.range(0, 5000).forEach(i -> loop.add(node("pool-a-worker-%05d.zone-b.cluster.example".formatted(i))));
        loop.cluster = TestReadings.reading(
                loop.cluster,
                "m",
                PodEffect.CPU_REQUESTS,
                new Random(1).ints(5000, 0, 100).mapToObj(String::valueOf).toArray(String[]::new));
        String strategies = String.join(
                ",",
                strategy("dontschedule", above("m", 80)),
                strategy("scheduleonmetric", rule("m", "LessThan", 0)),
                strategy("deschedule", above("m", 90)));
        PlacementPolicy policy = IntStream.range(0, 100)
                .mapToObj(i -> loop.policy("name: p" + i, strategies))
                .toList()
                .get(0);
        loop.pass();
        cache = new ReadingsCache(() -> loop.cluster.nodes().values(), Duration.ofSeconds(30));
        placer = new Placer(
                pod -> Optional.of(policy),
                () -> loop.cluster,
                cache,
                new ExtenderCalls(pod -> true, (pod, certified) -> {}));
        body = Json.tree(Map.of(
                        "Pod",
                        pod("p").requests("1", "1Gi")
                                .edit(pod -> pod.withObject("/metadata").put("uid", "p"))
                                .get(),
                        "NodeNames",
                        TestReadings.names(loop.cluster)))
                .toString()
                .getBytes(UTF_8);
    }

    @Benchmark
    public ByteBuf filter() {
        ExtenderRequest request = new ExtenderRequest(body);
        return ExtenderReply.filter(request, placer.filter(connection, request.pod(), request));
    }

    @Benchmark
    public ByteBuf prioritize() {
        ExtenderRequest request = new ExtenderRequest(body);
        return ExtenderReply.prioritize(request, placer.prioritize(connection, request.pod(), request));
    }

    @Benchmark
    public Decision<LabelState> passOver100Policies() {
        AppliedPolicies policies = new AppliedPolicies(loop.policies.values(), "plimsoll-system");
        return loop.registry.enforce(
                loop.cluster, new LabelConfig(policies, cache.measured(loop.cluster), 0), loop.decision.state());
    }
}
