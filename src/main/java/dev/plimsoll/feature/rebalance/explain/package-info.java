/** What the console and {@code explain} say of rebalancing. */
@NullMarked
package dev.plimsoll.feature.rebalance.explain;

import org.jspecify.annotations.NullMarked;
