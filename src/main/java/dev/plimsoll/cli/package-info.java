/** The commands, and what turns their flags into beans. */
@NullMarked
package dev.plimsoll.cli;

import org.jspecify.annotations.NullMarked;
