package dev.plimsoll.runtime.watch;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.testing.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InformerIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with();

    private final String namespace = cluster.createNamespace("watch-" + UUID.randomUUID());
    private final Watches.Scope scope = new Watches.Scope(namespace, "", "");
    private final Watches watches = new Watches(cluster.api());

    @AfterEach
    void close() {
        watches.close();
    }

    @Test
    void itTellsOfEachChangeOfARecordOnceAndInOrder() {
        put("old", "1");
        List<String> changes = new CopyOnWriteArrayList<>();
        Watch<String> watch = watches.prepare(ResourceType.CONFIG_MAP, scope, InformerIT::value)
                .listen((before, after) -> changes.add(before + ">" + after));
        assertThat(watch.state()).isEqualTo(Watch.State.LOADING);
        watch.start().start();
        eventually(() -> assertThat(watch.current()).isTrue());
        Map<String, String> atFirst = watch.records();

        ObjectRef added = put("new", "2");
        cluster.patch(added, "metadata: {labels: {not: kept}}");
        put("unreadable", "bad");
        put("new", "3");
        cluster.delete(added);

        eventually(() -> assertThat(changes).containsExactly("null>1", "null>2", "2>3", "3>null"));
        assertThat(watch.records()).isEqualTo(atFirst);
    }

    @Test
    void itReadsEveryPageOfAList() {
        IntStream.range(0, 520).parallel().forEach(i -> put("map-" + i, "1"));
        Watch<String> watch = watches.watch(ResourceType.CONFIG_MAP, scope, InformerIT::value);

        eventually(() -> assertThat(watch.loaded()).isTrue());
        assertThat(watch.values()).hasSize(520);
    }

    @Test
    void itWaitsForARightAndForAKindAndEmptiesWhenTheKindGoes() {
        ResourceType type = new ResourceType("informer.example", "v1", "Thing", "things", true);
        Watch<String> watch = watches.prepare(
                        cluster.api().impersonating(namespace), type, scope, Threads.pool("test", 1), thing -> "here")
                .start();
        eventually(() -> assertThat(watch.state()).isEqualTo(Watch.State.FORBIDDEN));
        assertThat(watch.loaded()).isFalse();

        cluster.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: reader, namespace: %s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: User, name: %s}]
                """.formatted(namespace, namespace));
        eventually(() -> assertThat(watch.state()).isEqualTo(Watch.State.NOT_SERVED));

        ObjectNode definition = cluster.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: things.informer.example}
                spec:
                  group: informer.example
                  names: {kind: Thing, plural: things}
                  scope: Namespaced
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
                """);
        cluster.create(type.named(namespace, "a").skeleton());
        eventually(() -> assertThat(watch.values()).containsExactly("here"));

        cluster.delete(cluster.ref(definition));
        eventually(() -> assertThat(watch.state()).isEqualTo(Watch.State.NOT_SERVED));
        assertThat(watch.values()).isEmpty();
    }

    @Test
    void itKeepsItsRecordsThroughAnOutageAndThenCatchesUp() {
        ObjectRef doomed = put("doomed", "1");
        Watch<String> watch = watches.watch(ResourceType.CONFIG_MAP, scope, InformerIT::value);
        eventually(() -> assertThat(watch.current()).isTrue());

        cluster.stopApiServer();
        try {
            eventually(() -> assertThat(watch.current()).isFalse());
            assertThat(watch.values()).containsExactly("1");
        } finally {
            cluster.restartApiServer();
        }
        eventually(() -> cluster.delete(doomed));
        put("later", "2");

        eventually(() -> assertThat(watch.values()).containsExactly("2"));
    }

    private ObjectRef put(String name, String value) {
        ObjectRef ref = ResourceType.CONFIG_MAP.named(namespace, name);
        ObjectNode map = ref.skeleton();
        map.putObject("data").put("value", value);
        cluster.apply(map);
        return ref;
    }

    private static String value(ObjectNode map) {
        return String.valueOf(Integer.parseInt(map.at("/data/value").asText()));
    }
}
