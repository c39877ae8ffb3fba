/** Decides who may call the API, bounds what they send, and words each refusal. */
@NullMarked
package dev.plimsoll.console.access;

import org.jspecify.annotations.NullMarked;
