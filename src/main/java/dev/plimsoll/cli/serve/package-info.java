/** The commands that run controllers, and what turns their flags into beans. */
@NullMarked
package dev.plimsoll.cli.serve;

import org.jspecify.annotations.NullMarked;
