package dev.plimsoll.runtime.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ServerJson;
import dev.plimsoll.runtime.loop.Threads;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens watches. Each outlives any failure, and runs until it or this is closed. */
public class Watches implements AutoCloseable {
    /** Which objects to watch. An empty part does not narrow. */
    public record Scope(String namespace, String labelSelector, String name) {
        public static final Scope ALL = new Scope("", "", "");

        public static Scope namespace(String namespace) {
            return new Scope(namespace, "", "");
        }

        public static Scope only(ObjectRef ref) {
            return new Scope(ref.namespace(), "", ref.name());
        }

        Map<String, String> selectors() {
            Map<String, String> parameters = new HashMap<>();
            if (!labelSelector.isEmpty()) {
                parameters.put("labelSelector", labelSelector);
            }
            if (!name.isEmpty()) {
                parameters.put("fieldSelector", "metadata.name=" + name.replaceAll("[\\\\,=]", "\\\\$0"));
            }
            return parameters;
        }
    }

    private final Api api;
    private final Set<Watch<?>> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer = Threads.timer("watches");

    /** At most a thread for each watch. It is never shut down, as a closed watch still has to hang up. */
    private final Executor workers = Executors.newCachedThreadPool(Threads.named("watch"));

    public Watches(Api api) {
        this.api = api;
    }

    /** Whole objects in every namespace. They are shared: copy before changing one. */
    public Watch<ObjectNode> watch(ResourceType type) {
        return watch(type, Scope.ALL, object -> object);
    }

    /** {@code reduce} makes the record to keep, or null to keep none. */
    public <R> Watch<R> watch(ResourceType type, Scope scope, Function<ObjectNode, @Nullable R> reduce) {
        return prepare(type, scope, reduce).start();
    }

    /** A watch that does nothing until it is {@linkplain Watch#start started}, and so can be made in a constructor. */
    public <R> Watch<R> prepare(ResourceType type, Scope scope, Function<ObjectNode, @Nullable R> reduce) {
        return prepare(api, type, scope, workers, reduce);
    }

    /** The same through another connection, such as an impersonating one, and on threads of the caller's. */
    public <R> Watch<R> prepare(
            Api through, ResourceType type, Scope scope, Executor threads, Function<ObjectNode, @Nullable R> reduce) {
        return open(
                through, type, scope, threads, new Informer.Reading<>(ObjectNode.class, Watches::metadata, object -> {
                    if (ServerJson.deeperThan(object, ServerJson.DEEPEST)) {
                        throw new BadInputException("it is nested deeper than " + ServerJson.DEEPEST + " levels");
                    }
                    return reduce.apply(
                            object.put("apiVersion", type.apiVersion()).put("kind", type.kind()));
                }));
    }

    private static ObjectMeta metadata(JsonNode object) {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setNamespace(object.at("/metadata/namespace").textValue());
        metadata.setName(object.at("/metadata/name").asText());
        metadata.setResourceVersion(object.at("/metadata/resourceVersion").asText());
        return metadata;
    }

    Watch<NodeInfo> nodes() {
        return open(
                api,
                ResourceType.NODE,
                Scope.ALL,
                workers,
                new Informer.Reading<>(Node.class, Node::getMetadata, NodeInfo::of));
    }

    Watch<PodInfo> pods() {
        return open(
                api,
                ResourceType.POD,
                Scope.ALL,
                workers,
                new Informer.Reading<>(Pod.class, Pod::getMetadata, PodInfo::of));
    }

    private <T, R> Watch<R> open(
            Api through, ResourceType type, Scope scope, Executor threads, Informer.Reading<T, R> reading) {
        Watch<R> watch = new Informer<>(through, type, scope, reading, timer, threads).watch();
        open.add(watch);
        var unused = watch.closed().thenRun(() -> open.remove(watch));
        return watch;
    }

    @Override
    public void close() {
        open.forEach(Watch::close);
        timer.shutdownNow();
    }
}
