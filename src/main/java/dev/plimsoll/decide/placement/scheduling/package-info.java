/** Which nodes a pod may go to under its TASPolicy, and how good each is. */
@NullMarked
package dev.plimsoll.decide.placement.scheduling;

import org.jspecify.annotations.NullMarked;
