/** Moves pods off nodes that stay hot, through the Eviction API, and only where that is safe and likely to help. */
@NullMarked
package dev.plimsoll.feature.rebalance;

import org.jspecify.annotations.NullMarked;
