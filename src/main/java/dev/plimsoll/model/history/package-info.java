/** What each workload has used, hour by hour, in the past week. */
@NullMarked
package dev.plimsoll.model.history;

import org.jspecify.annotations.NullMarked;
