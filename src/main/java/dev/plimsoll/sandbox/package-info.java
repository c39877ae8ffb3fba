/** A throwaway control plane on loopback with simulated nodes, for {@code plimsoll sandbox} and the tests. */
@NullMarked
package dev.plimsoll.sandbox;

import org.jspecify.annotations.NullMarked;
