package dev.plimsoll.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens watches. Each starts at once, outlives any failure, and runs until it or this is closed. */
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
    }

    private final Api api;
    private final Set<Watch<?>> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("watches"));

    public Watches(Api api) {
        this.api = api;
    }

    /** Whole objects in every namespace. They are shared: copy before changing one. */
    public Watch<ObjectNode> watch(ResourceType type) {
        return watch(type, Scope.ALL, object -> object);
    }

    /** {@code reduce} makes the record to keep, or null to keep none. */
    public <R> Watch<R> watch(ResourceType type, Scope scope, Function<ObjectNode, @Nullable R> reduce) {
        return watch(api, type, scope, reduce);
    }

    /** The same through another connection, such as an impersonating one. */
    public <R> Watch<R> watch(Api through, ResourceType type, Scope scope, Function<ObjectNode, @Nullable R> reduce) {
        var all = through.client()
                .genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup(type.group())
                        .withVersion(type.version())
                        .withKind(type.kind())
                        .withPlural(type.plural())
                        .withNamespaced(type.namespaced())
                        .build());
        var filter = (scope.namespace().isEmpty() || !type.namespaced()
                        ? all.inAnyNamespace()
                        : all.inNamespace(scope.namespace()))
                .withNewFilter();
        if (!scope.labelSelector().isEmpty()) {
            filter = filter.withLabelSelector(scope.labelSelector());
        }
        if (!scope.name().isEmpty()) {
            filter = filter.withField("metadata.name", scope.name());
        }
        return open(
                type,
                filter.endFilter(),
                GenericKubernetesResource::new,
                object -> reduce.apply(
                        Json.tree(object).put("apiVersion", type.apiVersion()).put("kind", type.kind())));
    }

    Watch<NodeInfo> nodes() {
        return open(ResourceType.NODE, api.client().nodes(), Node::new, NodeInfo::of);
    }

    Watch<PodInfo> pods() {
        return open(ResourceType.POD, api.client().pods().inAnyNamespace(), Pod::new, PodInfo::of);
    }

    private <T extends HasMetadata, R> Watch<R> open(
            ResourceType type, Informable<T> source, Supplier<T> blank, Function<T, @Nullable R> reduce) {
        Watch<R> watch = new Informer<T, R>(type.qualifiedPlural(), source, blank, reduce, timer).open();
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
