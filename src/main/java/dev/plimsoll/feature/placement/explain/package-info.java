/** What the console and {@code explain} say of placement. */
@NullMarked
package dev.plimsoll.feature.placement.explain;

import org.jspecify.annotations.NullMarked;
