/** Steers a node's overcommit ratio by its pods' past week, and by its present load. */
@NullMarked
package dev.plimsoll.decide.overcommit.load;

import org.jspecify.annotations.NullMarked;
