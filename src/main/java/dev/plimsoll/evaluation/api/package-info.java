/** Sveltos's kinds, with upstream's group, version and fields. */
@NullMarked
package dev.plimsoll.evaluation.api;

import org.jspecify.annotations.NullMarked;
