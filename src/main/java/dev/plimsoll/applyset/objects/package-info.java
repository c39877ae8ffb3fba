/** The objects of a set: their kinds, order, membership and field managers. */
@NullMarked
package dev.plimsoll.applyset.objects;

import org.jspecify.annotations.NullMarked;
