/** Reads a cluster and its past week, and works out how many nodes each pool needs. It writes nothing to the cluster. */
@NullMarked
package dev.plimsoll.savings;

import org.jspecify.annotations.NullMarked;
