/** Writes Plimsoll's node taints, and runs the loop that keeps DaemonSets on tainted nodes. */
@NullMarked
package dev.plimsoll.taint;

import org.jspecify.annotations.NullMarked;
