/** Turns a kubeconfig or a pod's service account into an authenticated client, by the rules of kubectl. */
@NullMarked
package dev.plimsoll.runtime.kubeconfig;

import org.jspecify.annotations.NullMarked;
