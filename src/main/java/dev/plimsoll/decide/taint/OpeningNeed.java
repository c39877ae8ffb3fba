package dev.plimsoll.decide.taint;

import dev.plimsoll.model.meta.ObjectRef;

/** A DaemonSet needs a tainted node to be open, to get a pod there. A new template is a new need. */
record OpeningNeed(String node, ObjectRef daemonSet, String daemonSetUid, String templateGeneration, Cause cause) {
    enum Cause {
        NO_POD,
        /** The pod exists, and does not tolerate the closed node yet. */
        PENDING_POD,
        /** The node still has a pod, and a rollout starts the new one beside it. */
        SURGE
    }
}
