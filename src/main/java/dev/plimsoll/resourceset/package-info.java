/** Sets of objects that exist while a Classifier matches, applied with a service account's rights. */
@NullMarked
package dev.plimsoll.resourceset;

import org.jspecify.annotations.NullMarked;
