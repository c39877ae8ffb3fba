/** Keeps caches of the cluster by listing and watching, and takes snapshots of them. */
@NullMarked
package dev.plimsoll.runtime.watch;

import org.jspecify.annotations.NullMarked;
