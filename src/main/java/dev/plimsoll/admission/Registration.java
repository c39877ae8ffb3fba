package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests that a webhook is called for. Start from {@link #mutating} or {@link #validating}, and narrow it.
 *
 * @param name a DNS label; the route is {@code /admission/<name>/<secret>}
 * @param namespaces null for all; with none, the webhook is not registered
 * @param objectLabels keys that the old or the new object must carry
 * @param conditions CEL by name, all of which must hold
 * @param writes whether a review that is no dry run may change the cluster
 * @param openRoute empty, unless it {@linkplain #failingClosedAt fails closed}
 */
public record Registration(
        String name,
        boolean mutates,
        List<Rule> rules,
        @Nullable Set<String> namespaces,
        List<String> objectLabels,
        Map<String, String> conditions,
        Duration timeout,
        boolean writes,
        String openRoute) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(3);

    /** The subresource is empty for the object itself. */
    public record Rule(ResourceType type, String subresource, List<String> operations) {
        public ObjectNode toJson() {
            ObjectNode rule = Json.object().put("scope", type.namespaced() ? "Namespaced" : "Cluster");
            rule.putArray("apiGroups").add(type.group());
            rule.putArray("apiVersions").add(type.version());
            rule.putArray("resources").add(type.plural() + (subresource.isEmpty() ? "" : "/" + subresource));
            operations.forEach(rule.putArray("operations")::add);
            return rule;
        }
    }

    public static ObjectNode namespaceSelector(Set<String> names) {
        ObjectNode selector = Json.object();
        ObjectNode byName = selector.putArray("matchExpressions").addObject();
        names.forEach(byName.put("key", "kubernetes.io/metadata.name")
                .put("operator", "In")
                .putArray("values")::add);
        return selector;
    }

    public static Registration mutating(String name) {
        return blank(name, true);
    }

    public static Registration validating(String name) {
        return blank(name, false);
    }

    private static Registration blank(String name, boolean mutates) {
        return new Registration(name, mutates, List.of(), null, List.of(), Map.of(), DEFAULT_TIMEOUT, false, "");
    }

    public Registration on(ResourceType type, String subresource, String... operations) {
        List<Rule> more = plus(rules, new Rule(type, subresource, List.of(operations)));
        return new Registration(name, mutates, more, namespaces, objectLabels, conditions, timeout, writes, openRoute);
    }

    public Registration inNamespaces(Collection<String> names) {
        Set<String> sorted = ImmutableSortedSet.copyOf(names);
        return new Registration(name, mutates, rules, sorted, objectLabels, conditions, timeout, writes, openRoute);
    }

    public Registration objectsLabelled(String key) {
        return new Registration(
                name, mutates, rules, namespaces, plus(objectLabels, key), conditions, timeout, writes, openRoute);
    }

    public Registration when(String conditionName, String expression) {
        Map<String, String> more = ImmutableMap.<String, String>builder()
                .putAll(conditions)
                .put(conditionName, expression)
                .buildOrThrow();
        return new Registration(name, mutates, rules, namespaces, objectLabels, more, timeout, writes, openRoute);
    }

    /** Whole seconds, from 1 to 30. */
    public Registration timeout(Duration limit) {
        return new Registration(name, mutates, rules, namespaces, objectLabels, conditions, limit, writes, openRoute);
    }

    public Registration writing() {
        return new Registration(name, mutates, rules, namespaces, objectLabels, conditions, timeout, true, openRoute);
    }

    /**
     * Refuses a request when no reply comes. The API server then quotes the URL to its own caller, so the route is
     * {@code /admission/<route>} with no secret: anyone may call it, and it must change nothing and tell nothing.
     */
    public Registration failingClosedAt(String route) {
        return new Registration(name, mutates, rules, namespaces, objectLabels, conditions, timeout, writes, route);
    }

    boolean failsClosed() {
        return !openRoute.isEmpty();
    }

    /** What follows {@code /admission/}. */
    String route(String secret) {
        return failsClosed() ? openRoute : name + "/" + secret;
    }

    public boolean covers(String namespace) {
        return namespaces == null || namespaces.contains(namespace);
    }

    boolean coversNothing() {
        return namespaces != null && namespaces.isEmpty();
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
