package dev.plimsoll.runtime.config;

import java.util.List;

/**
 * Something that features share, and that runs only while one of them needs it. A feature may define one, for those
 * that build on it.
 *
 * @param rights the files of {@code kubernetes/base/rbac} that it needs
 */
public record Service(String name, List<String> rights) {
    public static final Service TELEMETRY = new Service("telemetry", List.of("telemetry.yaml"));
    public static final Service HISTORY = new Service("history", List.of("history.yaml"));
    public static final Service TAINTS = new Service("taints", List.of("taint.yaml"));
    public static final Service ADMISSION = new Service("admission", List.of("admission.yaml"));
    public static final Service BRAKE = new Service("brake", List.of("brake.yaml"));
}
