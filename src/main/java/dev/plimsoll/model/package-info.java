/** Immutable records of nodes, pods and readings, and the snapshot that holds them. */
@NullMarked
package dev.plimsoll.model;

import org.jspecify.annotations.NullMarked;
