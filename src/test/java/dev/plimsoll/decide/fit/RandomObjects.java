package dev.plimsoll.decide.fit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.YamlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Nodes and pods from a small vocabulary, so that their rules often meet. Some nodes lack each topology label. */
final class RandomObjects {
    /** Each is also its namespace's {@code team} label. */
    static final List<String> NAMESPACES = List.of("red", "blue");

    private final Random random;

    RandomObjects(long seed) {
        random = new Random(seed);
    }

    ObjectNode node(String name) {
        String labels = fields(
                "kubernetes.io/hostname: " + name,
                maybe(85, "zone: " + any("a", "b", "c")),
                maybe(75, "rack: '" + any("1", "2", "3", "4") + "'"),
                maybe(50, "disk: " + any("ssd", "hdd")));
        String taints = fields(
                maybe(20, "{key: gpu, value: %s, effect: NoSchedule}".formatted(any("big", "small"))),
                maybe(15, "{key: spot, effect: %s}".formatted(any("NoExecute", "PreferNoSchedule"))));
        return parse("""
                apiVersion: v1
                kind: Node
                metadata: {name: %s, labels: {%s}}
                spec: {unschedulable: %s, taints: [%s]}
                status: {allocatable: {cpu: '%s', memory: %s, pods: '%s', example.com/card: '%s'}}
                """.formatted(
                        name,
                        labels,
                        chance(10),
                        taints,
                        any("2", "4", "8"),
                        any("4Gi", "16Gi"),
                        any("3", "6", "110"),
                        any("0", "2")));
    }

    /** {@code rules} is the chance, in percent, of each kind of scheduling rule. */
    ObjectNode pod(String name, int rules) {
        String requests = fields(
                maybe(85, "cpu: '" + any("100m", "250m", "500m", "1", "2") + "'"),
                maybe(70, "memory: " + any("256Mi", "1Gi", "2Gi")));
        String affinity = fields(
                maybe(rules, required("nodeAffinity", "{nodeSelectorTerms: [" + some(this::nodeTerm) + "]}")),
                maybe(rules, required("podAffinity", "[" + some(this::podTerm) + "]")),
                maybe(rules, required("podAntiAffinity", "[" + some(this::podTerm) + "]")));
        String container = "{name: main, image: app, ports: [%s], resources: {requests: {%s}, limits: {%s}}}"
                .formatted(maybe(25, port()), requests, maybe(10, "example.com/card: '1'"));
        String spec = fields(
                "containers: [" + container + "]",
                maybe(15, "initContainers: [" + initContainer() + "]"),
                "affinity: {" + affinity + "}",
                maybe(rules / 2, "nodeSelector: {" + any("zone: a", "disk: ssd") + "}"),
                maybe(60, "tolerations: [" + some(this::toleration) + "]"),
                maybe(2 * rules, "topologySpreadConstraints: [" + spreads() + "]"));
        String labels = fields("app: " + app(), maybe(60, "version: " + any("v1", "v2")));
        return parse("{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s, labels: {%s}}, spec: {%s}}"
                .formatted(name, any(NAMESPACES), labels, spec));
    }

    private String port() {
        return "{containerPort: 80, hostPort: %s, protocol: %s, hostIP: '%s'}"
                .formatted(
                        any("80", "80", "8080"), any("TCP", "TCP", "UDP"), any("", "0.0.0.0", "10.0.0.1", "10.0.0.11"));
    }

    private String initContainer() {
        return "{"
                + fields(
                        "name: init, image: app",
                        "resources: {requests: {cpu: '" + any("500m", "2") + "'}}",
                        maybe(50, "restartPolicy: Always"),
                        maybe(50, "ports: [" + port() + "]"))
                + "}";
    }

    private String toleration() {
        return any(
                "{operator: Exists}",
                "{operator: Exists, effect: NoSchedule}",
                "{key: gpu, value: big}",
                "{key: gpu, operator: Exists, effect: NoExecute}",
                "{key: spot, operator: Equal}",
                "{key: node.kubernetes.io/unschedulable, operator: Exists}");
    }

    private String nodeTerm() {
        if (chance(20)) {
            return any(
                    "{}",
                    "{matchFields: [{key: metadata.name, operator: " + any("In", "NotIn") + ", values: [node-1]}]}");
        }
        return "{matchExpressions: ["
                + some(() -> any(
                        "{key: zone, operator: In, values: [a, b]}",
                        "{key: zone, operator: NotIn, values: [a]}",
                        "{key: disk, operator: Exists}",
                        "{key: disk, operator: DoesNotExist}",
                        "{key: rack, operator: Gt, values: ['1']}",
                        "{key: rack, operator: Lt, values: ['3']}",
                        "{key: zone, operator: Gt, values: ['1']}"))
                + "]}";
    }

    private String podTerm() {
        String namespaces = fields(
                maybe(25, "namespaces: [" + any(NAMESPACES) + "]"),
                maybe(
                        20,
                        "namespaceSelector: "
                                + any(
                                        "{}",
                                        "{}",
                                        "{matchLabels: {kubernetes.io/metadata.name: red}}",
                                        "{matchLabels: {team: red}}")));
        String key = any("kubernetes.io/hostname", "kubernetes.io/hostname", "zone", "rack");
        return "{" + fields("topologyKey: " + key, selector(), namespaces) + "}";
    }

    private String spreads() {
        List<String> keys = new ArrayList<>(List.of("kubernetes.io/hostname", "zone", "rack"));
        return some(() -> {
            boolean soft = chance(10);
            return "{"
                    + fields(
                            "topologyKey: " + keys.remove(random.nextInt(keys.size())),
                            "maxSkew: " + any("1", "1", "2"),
                            "whenUnsatisfiable: " + (soft ? "ScheduleAnyway" : "DoNotSchedule"),
                            selector(),
                            maybe(soft ? 0 : 20, "minDomains: " + any("2", "4")),
                            maybe(30, "nodeAffinityPolicy: " + any("Ignore", "Honor")),
                            maybe(40, "nodeTaintsPolicy: " + any("Ignore", "Honor")))
                    + "}";
        });
    }

    private String selector() {
        String selector = any(
                "{matchLabels: {app: " + app() + "}}",
                "{matchLabels: {app: " + app() + "}}",
                "{matchExpressions: [{key: app, operator: " + any("In", "NotIn") + ", values: [web, " + app() + "]}]}",
                any("{}", "{matchExpressions: [{key: app, operator: Exists}]}", "{matchLabels: {app: absent}}"));
        return maybe(95, fields("labelSelector: " + selector, maybe(20, "matchLabelKeys: [version]")));
    }

    private String app() {
        return any("web", "web", "db", "cache", "queue");
    }

    private static String required(String kind, String value) {
        return kind + ": {requiredDuringSchedulingIgnoredDuringExecution: " + value + "}";
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String any(String... choices) {
        return any(List.of(choices));
    }

    private String maybe(int percent, String text) {
        return chance(percent) ? text : "";
    }

    /** One or two. */
    private String some(Supplier<String> item) {
        return fields(item.get(), chance(35) ? item.get() : "");
    }

    private static String fields(String... fields) {
        return Stream.of(fields).filter(field -> !field.isEmpty()).collect(joining(", "));
    }

    private static ObjectNode parse(String yaml) {
        return (ObjectNode) YamlText.parse(yaml, "a random object");
    }
}
