/** Stands in for kubelets and metrics-server, so that a cluster needs no machines. */
@NullMarked
package dev.plimsoll.sandbox.simulation;

import org.jspecify.annotations.NullMarked;
