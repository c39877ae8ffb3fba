/** The flags of {@code serve} that several features read, and which parts of it run. */
@NullMarked
package dev.plimsoll.runtime.config;

import org.jspecify.annotations.NullMarked;
