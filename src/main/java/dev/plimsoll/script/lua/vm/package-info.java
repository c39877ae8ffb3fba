/** Lua's values, and an interpreter for LuaJ's instructions that accounts for time and memory. */
@NullMarked
package dev.plimsoll.script.lua.vm;

import org.jspecify.annotations.NullMarked;
