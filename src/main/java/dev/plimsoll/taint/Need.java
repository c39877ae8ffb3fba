package dev.plimsoll.taint;

import dev.plimsoll.model.meta.ObjectRef;

/**
 * A DaemonSet needs a tainted node to be open, so that its controller makes a pod there. A new template is a new need.
 *
 * @param surge whether the node still has a pod, and the new one is a rollout's surge
 */
public record Need(String node, ObjectRef daemonSet, String daemonSetUid, String templateGeneration, boolean surge) {}
