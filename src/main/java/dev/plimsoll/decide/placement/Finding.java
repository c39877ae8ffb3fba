package dev.plimsoll.decide.placement;

import java.util.BitSet;

/** Some nodes, as rows of {@link Readings}, and what is true of them. The set is never modified. */
public record Finding(BitSet rows, String reason) {}
