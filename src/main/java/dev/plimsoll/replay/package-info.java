/** Reads a trace of use, runs policies through it side by side, and reports what each would have needed and risked. */
@NullMarked
package dev.plimsoll.replay;

import org.jspecify.annotations.NullMarked;
