/** Sets of objects that exist while a Classifier matches, applied with a service account's rights. */
@NullMarked
package dev.plimsoll.feature.resourcesets;

import org.jspecify.annotations.NullMarked;
