/** The one live path to an eviction: the brake, the guard, a dry run, the stored record, and the Eviction API. */
@NullMarked
package dev.plimsoll.eviction;

import org.jspecify.annotations.NullMarked;
