/** Steers an overcommit ratio by the recent load of one node. */
@NullMarked
package dev.plimsoll.decide.overcommit.load;

import org.jspecify.annotations.NullMarked;
