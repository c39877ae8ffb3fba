/** One pass of a packing policy: its settings, the relief of busy nodes, and their order with sizing and consolidation. */
@NullMarked
package dev.plimsoll.decide.packing;

import org.jspecify.annotations.NullMarked;
