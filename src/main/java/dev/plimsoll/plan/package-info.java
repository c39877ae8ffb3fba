/** Writes as values: query the cluster, make a plan, then ensure it. */
@NullMarked
package dev.plimsoll.plan;

import org.jspecify.annotations.NullMarked;
