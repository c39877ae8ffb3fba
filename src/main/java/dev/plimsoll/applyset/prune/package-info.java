/** Deletes the members that leave a set, and nothing else. */
@NullMarked
package dev.plimsoll.applyset.prune;

import org.jspecify.annotations.NullMarked;
