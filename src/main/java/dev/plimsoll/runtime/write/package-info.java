/** Writes as values, and the one path that sends them to the API server. */
@NullMarked
package dev.plimsoll.runtime.write;

import org.jspecify.annotations.NullMarked;
