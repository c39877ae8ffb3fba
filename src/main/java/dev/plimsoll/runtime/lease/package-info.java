/** Elects the replica that writes, and tells readers whether there is one. */
@NullMarked
package dev.plimsoll.runtime.lease;

import org.jspecify.annotations.NullMarked;
