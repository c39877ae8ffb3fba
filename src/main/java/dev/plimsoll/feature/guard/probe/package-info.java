/** Asks a guarded pod over HTTP how much work it has. */
@NullMarked
package dev.plimsoll.feature.guard.probe;

import org.jspecify.annotations.NullMarked;
