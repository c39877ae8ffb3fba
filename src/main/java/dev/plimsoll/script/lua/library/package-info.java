/** The functions and modules that a Lua script can call, none of which reaches the host. */
@NullMarked
package dev.plimsoll.script.lua.library;

import org.jspecify.annotations.NullMarked;
