/** Plimsoll's node taints, and what keeps them from costing a DaemonSet its pods. */
@NullMarked
package dev.plimsoll.taint;

import org.jspecify.annotations.NullMarked;
