/** Checks TASPolicies, and shares out among them what is limited. */
@NullMarked
package dev.plimsoll.decide.placement.policy;

import org.jspecify.annotations.NullMarked;
