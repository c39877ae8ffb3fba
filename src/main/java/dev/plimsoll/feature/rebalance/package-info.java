/** Runs Rebalancers and memory relief: feeds their decision, carries it out and reports it. */
@NullMarked
package dev.plimsoll.feature.rebalance;

import org.jspecify.annotations.NullMarked;
