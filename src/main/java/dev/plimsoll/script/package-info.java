/** What Lua scripts and CEL rules share: their limits, the memory that all calls draw on, and their errors. */
@NullMarked
package dev.plimsoll.script;

import org.jspecify.annotations.NullMarked;
