/** Which labels and taint each node should have from the TASPolicies. */
@NullMarked
package dev.plimsoll.decide.placement.labels;

import org.jspecify.annotations.NullMarked;
