/** Reaches a running Plimsoll's API from a command, and prints its answers. */
@NullMarked
package dev.plimsoll.console.client;

import org.jspecify.annotations.NullMarked;
