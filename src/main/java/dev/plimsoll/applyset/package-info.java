/** Plans, applies and prunes a named set of manifests, for the commands and for ResourceSets. */
@NullMarked
package dev.plimsoll.applyset;

import org.jspecify.annotations.NullMarked;
