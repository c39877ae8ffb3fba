/** Installs and runs a real Kubernetes control plane on loopback. */
@NullMarked
package dev.plimsoll.sandbox.controlplane;

import org.jspecify.annotations.NullMarked;
