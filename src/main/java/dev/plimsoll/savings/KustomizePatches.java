package dev.plimsoll.savings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.sizing.HorizontalScaler;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ContainerResources;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.text.Json;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The sizes as a kustomize Component for each namespace. Its patches have no {@code target}, so kustomize fails if one finds
 * no object: a workload must not get smaller requests while its autoscaler misses its patch.
 */
final class KustomizePatches {
    private static final String KUSTOMIZATION = "kustomization.yaml";

    /** File systems take 255 bytes, and an object's name may have 253. */
    private static final int LONGEST_FILE_NAME = 200;

    private final ClusterFacts facts;
    private final Map<String, ResizePod> resizes = new HashMap<>();
    private final Map<String, Map<String, ObjectNode>> byNamespace = new TreeMap<>();

    private KustomizePatches(ClusterFacts facts, List<ResizePod> all) {
        this.facts = facts;
        all.forEach(resize -> resizes.put(resize.pod().ref().key(), resize));
    }

    /** The files' texts, by their paths in the folder. {@code skipped} hears of each workload with sizes and no patch. */
    static Map<String, String> of(
            ClusterFacts facts,
            List<ResizePod> resizes,
            Map<Workload, WorkloadTemplate> templates,
            Consumer<String> skipped) {
        KustomizePatches patches = new KustomizePatches(facts, resizes);
        facts.workloadsOn(facts.snapshot().nodes().values()).forEach((workload, pods) -> {
            if (pods.stream()
                    .noneMatch(pod -> patches.resizes.containsKey(pod.ref().key()))) {
                return;
            }
            WorkloadTemplate template = templates.get(workload);
            if (template == null) {
                skipped.accept("no patch for " + workload + ": it has no template that can be patched");
            } else if (!template.whyNoPatch().isEmpty()) {
                skipped.accept("no patch for " + workload + ": " + template.whyNoPatch());
            } else if (pods.stream()
                            .map(pod -> pod.shape().containers())
                            .distinct()
                            .count()
                    > 1) {
                skipped.accept("no patch for " + workload + ": its pods differ in their resources, as in a rollout");
            } else {
                patches.add(template, pods);
            }
        });
        return patches.files();
    }

    private void add(WorkloadTemplate template, List<PodInfo> pods) {
        Workload workload = template.workload();
        List<ContainerResources> containers = pods.get(0).shape().containers();
        ObjectNode patch = patch(template.apiVersion(), workload.kind(), workload.namespace(), workload.name());
        Set<ResourceName> changed = EnumSet.noneOf(ResourceName.class);
        for (ContainerResources container : containers) {
            String list = template.lists().get(container.name());
            Size size = largestSize(pods, container);
            if (list == null || size.equals(container.requests())) {
                continue;
            }
            ObjectNode requests = patch.withObject(WorkloadTemplate.podSpec(workload.kind()))
                    .withArrayProperty(list)
                    .addObject()
                    .put("name", container.name())
                    .withObject("/resources/requests");
            for (ResourceName resource : ResourceName.values()) {
                if (resource.of(size) != resource.of(container.requests())) {
                    requests.put(
                            resource.toString(),
                            resource.format(resource.of(size), resource == ResourceName.CPU ? "" : "1Mi"));
                    changed.add(resource);
                }
            }
        }
        if (!changed.isEmpty()) {
            keep(patch);
        }
        for (HorizontalScaler scaler : facts.scalersOf(pods.get(0))) {
            if (changed.stream().anyMatch(scaler::onUtilizationOf)) {
                keep(patch(scaler.apiVersion(), scaler.kind(), workload.namespace(), scaler.name())
                        .set("spec", scaler.withAverageValues(changed, containers)));
            }
        }
    }

    /** One template serves all pools, and each has its own size. */
    private Size largestSize(List<PodInfo> pods, ContainerResources container) {
        Size largest = Size.ZERO;
        for (PodInfo pod : pods) {
            ResizePod resize = resizes.get(pod.ref().key());
            largest = largest.max(
                    resize == null
                            ? container.requests()
                            : resize.requests().getOrDefault(container.name(), container.requests()));
        }
        return largest;
    }

    private static ObjectNode patch(String apiVersion, String kind, String namespace, String name) {
        ObjectNode patch = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        patch.putObject("metadata").put("name", name).put("namespace", namespace);
        return patch;
    }

    /** The names are those of objects that the API server holds, so they have no slash. */
    private void keep(ObjectNode patch) {
        String name = Ascii.toLowerCase(patch.path("kind").asText()) + "-"
                + patch.at("/metadata/name").asText();
        if (name.length() > LONGEST_FILE_NAME) {
            name = name.substring(0, LONGEST_FILE_NAME) + "-"
                    + Hashing.farmHashFingerprint64().hashString(name, UTF_8);
        }
        byNamespace
                .computeIfAbsent(patch.at("/metadata/namespace").asText(), first -> new TreeMap<>())
                .put(name + ".yaml", patch);
    }

    private Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        ObjectNode all = component();
        byNamespace.forEach((namespace, patches) -> {
            ObjectNode component = component();
            ArrayNode paths = component.putArray("patches");
            patches.forEach((name, patch) -> {
                paths.addObject().put("path", name);
                files.put(namespace + "/" + name, YamlText.of(patch));
            });
            files.put(namespace + "/" + KUSTOMIZATION, YamlText.of(component));
            all.withArrayProperty("components").add(namespace);
        });
        if (!files.isEmpty()) {
            files.put(KUSTOMIZATION, YamlText.of(all));
        }
        return files;
    }

    private static ObjectNode component() {
        return Json.object()
                .put("apiVersion", "kustomize.config.k8s.io/v1alpha1")
                .put("kind", "Component");
    }
}
