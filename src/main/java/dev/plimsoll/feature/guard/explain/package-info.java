/** What the console and {@code explain} say of guards. */
@NullMarked
package dev.plimsoll.feature.guard.explain;

import org.jspecify.annotations.NullMarked;
