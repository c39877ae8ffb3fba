/** What each container should request, by its workload's week of use. */
@NullMarked
package dev.plimsoll.decide.sizing;

import org.jspecify.annotations.NullMarked;
