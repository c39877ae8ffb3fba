/** Compiles a Lua script and calls it with JSON, in the dialect of gopher-lua. */
@NullMarked
package dev.plimsoll.script.lua;

import org.jspecify.annotations.NullMarked;
