/** The record, on a set's parent object, of where its members may be. */
@NullMarked
package dev.plimsoll.applyset.inventory;

import org.jspecify.annotations.NullMarked;
