/** A whole cluster on a virtual clock, with a stock scheduler and an autoscaler, on which the product's decisions run. */
@NullMarked
package dev.plimsoll.simulate;

import org.jspecify.annotations.NullMarked;
