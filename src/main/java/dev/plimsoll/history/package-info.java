/** Keeps the past week of every workload's use: reads it, loads it from Prometheus, and stores it in the cluster. */
@NullMarked
package dev.plimsoll.history;

import org.jspecify.annotations.NullMarked;
