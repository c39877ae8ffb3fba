/** The replies of the console's API, and the interfaces through which a feature adds to them. */
@NullMarked
package dev.plimsoll.explanation;

import org.jspecify.annotations.NullMarked;
