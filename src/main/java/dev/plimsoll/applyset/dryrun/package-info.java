/** Finds out by server-side dry runs what applying an object would do. */
@NullMarked
package dev.plimsoll.applyset.dryrun;

import org.jspecify.annotations.NullMarked;
