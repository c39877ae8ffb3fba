/** Runs users' Lua scripts and CEL rules on JSON, within limits of time and memory and with no way to the host. */
@NullMarked
package dev.plimsoll.script;

import org.jspecify.annotations.NullMarked;
