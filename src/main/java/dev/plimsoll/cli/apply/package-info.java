/** The plan, apply and destroy commands, and how their changes are printed. */
@NullMarked
package dev.plimsoll.cli.apply;

import org.jspecify.annotations.NullMarked;
