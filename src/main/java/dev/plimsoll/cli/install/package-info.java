/** The commands that install, pause and remove Plimsoll. */
@NullMarked
package dev.plimsoll.cli.install;

import org.jspecify.annotations.NullMarked;
