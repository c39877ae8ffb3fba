package dev.plimsoll.feature.placement;

import static dev.plimsoll.feature.placement.Scene.above;
import static dev.plimsoll.feature.placement.Scene.rule;
import static dev.plimsoll.feature.placement.Scene.strategy;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.feature.placement.extender.ExtenderReply;
import dev.plimsoll.feature.placement.extender.ExtenderRequest;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.text.Json;
import io.netty.buffer.ByteBuf;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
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
    private final Scene scene = new Scene();
    private final ExtenderCalls.Connection connection = new ExtenderCalls.Connection(false);
    private Placer placer;
    private Forecast forecast;
    private Map<String, NodeInfo> nodes;
    private byte[] body;

    @Setup
    public void build() {
        IntStream.range(0, 5000)
                .forEach(i -> scene.add(node("pool-a-worker-%05d.zone-b.cluster.example".formatted(i))));
        scene.read(
                "m",
                PodEffect.CPU_REQUESTS,
                new Random(1).ints(5000, 0, 100).mapToObj(String::valueOf).toArray(String[]::new));
        String strategies = String.join(
                ",",
                strategy("dontschedule", above("m", 80)),
                strategy("scheduleonmetric", rule("m", "LessThan", 0)),
                strategy("deschedule", above("m", 90)));
        PlacementPolicy policy = IntStream.range(0, 100)
                .mapToObj(i -> scene.policy("name: p" + i, strategies))
                .toList()
                .get(0);
        scene.pass();
        nodes = Maps.uniqueIndex(scene.nodes(), NodeInfo::name);
        forecast = new Forecast(nodes::values, scene::metric, Duration.ofSeconds(30));
        placer = new Placer(
                pod -> Optional.of(policy),
                forecast,
                new ExtenderCalls(pod -> true, (pod, certified) -> {}),
                Clock.fixed(scene.now, ZoneOffset.UTC));
        body = Json.tree(Map.of(
                        "Pod",
                        pod("p").requests("1", "1Gi")
                                .edit(pod -> pod.withObject("/metadata").put("uid", "p"))
                                .get(),
                        "NodeNames",
                        scene.names()))
                .toString()
                .getBytes(UTF_8);
    }

    @Benchmark
    public ByteBuf filter() {
        ExtenderRequest request = ExtenderRequest.parse(body);
        return ExtenderReply.filter(request, placer.filter(connection, request.pod(), request));
    }

    @Benchmark
    public ByteBuf prioritize() {
        ExtenderRequest request = ExtenderRequest.parse(body);
        return ExtenderReply.prioritize(request, placer.prioritize(connection, request.pod(), request));
    }

    @Benchmark
    public Marking passOver100Policies() {
        Readings readings = forecast.measured(scene.now);
        scene.registry.follow(scene.policies.values());
        return Marker.decide(
                scene.registry.enforce(readings, (policy, mark) -> true),
                readings,
                name -> Optional.of(nodes.get(name)),
                scene.marking,
                0);
    }
}
