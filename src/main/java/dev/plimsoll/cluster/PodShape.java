package dev.plimsoll.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What decides where a pod can run. Pods of one workload share one instance, so treat its parts as read-only.
 *
 * @param requests by resource name: millicores for CPU, else whole units
 * @param hostPorts as {@code TCP/8080}
 * @param localStorage whether it has an emptyDir or hostPath volume
 * @param claims whether it has persistent or ephemeral volume claims, or device claims
 */
public record PodShape(
        Size size,
        Map<String, Long> requests,
        String schedulerName,
        int priority,
        String priorityClassName,
        Map<String, String> nodeSelector,
        @Nullable Affinity affinity,
        List<Toleration> tolerations,
        List<TopologySpreadConstraint> topologySpread,
        List<String> hostPorts,
        boolean localStorage,
        boolean claims) {

    static PodShape of(PodSpec spec, PodStatus status) {
        Map<String, Long> requests = PodRequests.of(spec, status);
        List<Volume> volumes = Compact.list(spec.getVolumes());
        return Compact.share(new PodShape(
                new Size(requests.getOrDefault("cpu", 0L), requests.getOrDefault("memory", 0L)),
                requests,
                requireNonNullElse(spec.getSchedulerName(), "default-scheduler"),
                requireNonNullElse(spec.getPriority(), 0),
                requireNonNullElse(spec.getPriorityClassName(), ""),
                Compact.map(spec.getNodeSelector()),
                spec.getAffinity(),
                Compact.share(Compact.list(spec.getTolerations())),
                Compact.list(spec.getTopologySpreadConstraints()),
                Compact.list(spec.getContainers()).stream()
                        .flatMap(container -> Compact.list(container.getPorts()).stream())
                        .filter(port -> requireNonNullElse(port.getHostPort(), 0) > 0)
                        .map(port -> requireNonNullElse(port.getProtocol(), "TCP") + "/" + port.getHostPort())
                        .toList(),
                volumes.stream().anyMatch(volume -> volume.getEmptyDir() != null || volume.getHostPath() != null),
                volumes.stream()
                                .anyMatch(volume ->
                                        volume.getPersistentVolumeClaim() != null || volume.getEphemeral() != null)
                        || !Compact.list(spec.getResourceClaims()).isEmpty()));
    }
}
