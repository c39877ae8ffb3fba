/** Compiles and runs CEL rules within the limits on scripts. */
@NullMarked
package dev.plimsoll.script.cel;

import org.jspecify.annotations.NullMarked;
