/** Tells a node's real size from an inflated one, and keeps the record of both on the node. */
@NullMarked
package dev.plimsoll.decide.overcommit.size;

import org.jspecify.annotations.NullMarked;
