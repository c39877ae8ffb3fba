/** TASPolicy: keeps pods off hot nodes through the scheduler extender, labels and a taint. */
@NullMarked
package dev.plimsoll.feature.placement;

import org.jspecify.annotations.NullMarked;
