/** Calls to the API server. */
@NullMarked
package dev.plimsoll.runtime.kube;

import org.jspecify.annotations.NullMarked;
