/** Reads the command line, and holds what all commands share and those that only read. */
@NullMarked
package dev.plimsoll.cli;

import org.jspecify.annotations.NullMarked;
