/** The ground: API calls, watches, compact snapshots, work queues, the lease and the brake. */
@NullMarked
package dev.plimsoll.cluster;

import org.jspecify.annotations.NullMarked;
