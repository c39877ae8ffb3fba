/** The one model of the scheduler's filters: whether a pod could run on a node. */
@NullMarked
package dev.plimsoll.decide.fit;

import org.jspecify.annotations.NullMarked;
