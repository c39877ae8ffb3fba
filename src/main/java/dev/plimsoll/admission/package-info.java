/** Serves and registers the admission webhooks that features contribute. */
@NullMarked
package dev.plimsoll.admission;

import org.jspecify.annotations.NullMarked;
