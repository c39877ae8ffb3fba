/** The rules of every eviction, whoever asks: the pods that stay, a place to go, the rate limit and the back-offs. */
@NullMarked
package dev.plimsoll.decide.eviction;

import org.jspecify.annotations.NullMarked;
