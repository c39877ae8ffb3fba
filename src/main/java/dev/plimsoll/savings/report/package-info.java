/** What {@code plimsoll savings} found, and its forms as text, CSV and HTML. */
@NullMarked
package dev.plimsoll.savings.report;

import org.jspecify.annotations.NullMarked;
