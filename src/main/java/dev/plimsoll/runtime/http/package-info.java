/** Bounded request bodies and JSON replies for the routes on the hot path. */
@NullMarked
package dev.plimsoll.runtime.http;

import org.jspecify.annotations.NullMarked;
