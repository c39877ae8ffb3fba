/** Runs and supervises controllers, and retries their work. */
@NullMarked
package dev.plimsoll.runtime.loop;

import org.jspecify.annotations.NullMarked;
