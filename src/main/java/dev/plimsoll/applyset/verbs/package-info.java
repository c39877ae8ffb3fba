/** The query, ensure and destroy verbs from which an apply is composed. */
@NullMarked
package dev.plimsoll.applyset.verbs;

import org.jspecify.annotations.NullMarked;
