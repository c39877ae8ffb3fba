/** What every Kubernetes object has: a kind, a name, labels, a spec and a status. */
@NullMarked
package dev.plimsoll.model.meta;

import org.jspecify.annotations.NullMarked;
