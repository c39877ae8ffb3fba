/** What a feature declares about itself; each feature is a package below this one. */
@NullMarked
package dev.plimsoll.feature;

import org.jspecify.annotations.NullMarked;
