/** The cluster, the examples and the welcome of {@code plimsoll sandbox}. */
@NullMarked
package dev.plimsoll.sandbox.demo;

import org.jspecify.annotations.NullMarked;
