package dev.plimsoll.decide.eviction;

import com.google.common.base.CaseFormat;
import java.util.Optional;

/** Whether a pod may be evicted, and if not, why. */
public enum EvictionReason {
    EVICTABLE("it may be evicted, if its disruption budget and guard allow"),

    INVALID_SPEC("the spec cannot be used"),
    OVER_LIMIT("there are too many of its kind"),
    NO_POLICY("the TASPolicy does not exist"),
    NO_DESCHEDULE_RULES("the TASPolicy has no usable deschedule rule"),
    CLUSTER_UNKNOWN("the view of the cluster is not up to date"),
    BRAKE_ON("the brake is on"),
    MOST_NODES_HOT("most nodes are hot, so moving pods would not help"),
    RATE_LIMITED("maxPerMinute is reached"),
    HISTORY_FULL("status has no room for another back-off until one ends"),
    NO_PODS("the TASPolicy covers no pod"),

    NO_READING("there is no fresh reading"),
    SOURCE_FAILING("the metric's source is failing"),
    UNDATED_READING("the age of the readings is unknown; give the metric a timestampQuery"),
    NOT_HOT("the node is not hot"),
    NOT_HOT_LONG_ENOUGH("readings have not yet shown the node hot for hotFor"),
    READING_FROZEN("the node's reading has stopped advancing"),
    AWAITING_READING("a newer reading of the node is awaited"),

    NOT_RUNNING("it is not running"),
    MIRROR_POD("it is a mirror pod"),
    DAEMON_SET("it belongs to a DaemonSet"),
    NO_OWNER("no controller would replace it"),
    SYSTEM_CRITICAL("it is system-critical"),
    OPTED_OUT("it asks not to be disrupted"),
    NODE_OPTED_OUT("its node asks that no pod be moved"),
    TOO_COMPLEX("its scheduling rules are too large to check"),
    JOB("it runs to completion, as a Job's pod does, and has not opted in"),
    ONLY_REPLICA("it is its workload's only replica and has not opted in"),
    KUBE_SYSTEM("it is in kube-system and has not opted in"),
    LOCAL_STORAGE("it has local storage and has not opted in"),
    HAS_CLAIMS("it has a volume or device claim, which may tie it to the node, and has not opted in"),

    WORKLOAD_MOVING("another pod of its workload is being replaced or is not Ready"),
    LOWER_PRIORITY_FIRST("a pod of lower priority on the node waits only for its workload's last move to end"),
    BACKING_OFF("moving this workload did not help"),
    WOULD_RETURN(
            "nothing keeps its replacement off the node: no taint, no affinity and no scheduler that calls the extender"),
    NO_ROOM("it fits no other node that would stay below the threshold"),
    CANNOT_COOL("evicting the pods that can move would not bring the node below the threshold"),
    GUARANTEED("it is Guaranteed, and memory relief starts with other pods"),
    GUARD_UNAVAILABLE("a DeletionGuard may cover it, but the guard's webhook is not known to work"),
    DENIED("a dry run of its eviction was denied, as by a disruption budget or a guard");

    private final String text;

    EvictionReason(String text) {
        this.text = text;
    }

    /** As in status and Events: {@code NotHotLongEnough}. */
    public String word() {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
    }

    String text() {
        return text;
    }

    public Optional<EvictionVerdict> stop() {
        return Optional.of(EvictionVerdict.of(this));
    }

    public Optional<EvictionVerdict> stop(String detail) {
        return Optional.of(EvictionVerdict.of(this, detail));
    }
}
