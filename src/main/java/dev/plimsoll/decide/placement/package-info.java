/** A TASPolicy once it is checked, and what its strategies say of the nodes, given their readings. */
@NullMarked
package dev.plimsoll.decide.placement;

import org.jspecify.annotations.NullMarked;
