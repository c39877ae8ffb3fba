/** What the console and {@code explain} say of overcommit. */
@NullMarked
package dev.plimsoll.feature.overcommit.explain;

import org.jspecify.annotations.NullMarked;
