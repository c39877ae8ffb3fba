/** Decides what keeps Plimsoll's node taints from costing a DaemonSet its pods. */
@NullMarked
package dev.plimsoll.decide.taint;

import org.jspecify.annotations.NullMarked;
