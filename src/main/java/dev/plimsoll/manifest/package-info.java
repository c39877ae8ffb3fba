/** Reads and writes manifests as kubectl does. */
@NullMarked
package dev.plimsoll.manifest;

import org.jspecify.annotations.NullMarked;
