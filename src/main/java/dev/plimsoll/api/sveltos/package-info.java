/** Sveltos's kinds, with upstream's group, version and fields. */
@NullMarked
package dev.plimsoll.api.sveltos;

import org.jspecify.annotations.NullMarked;
