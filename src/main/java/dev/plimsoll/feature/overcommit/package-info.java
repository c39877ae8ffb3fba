/** Advertises more CPU and memory than a node has, at a fixed ratio or following its load. */
@NullMarked
package dev.plimsoll.feature.overcommit;

import org.jspecify.annotations.NullMarked;
