/** The flags of {@code serve} that several features read. */
@NullMarked
package dev.plimsoll.runtime.config;

import org.jspecify.annotations.NullMarked;
