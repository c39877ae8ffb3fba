/** Parses and formats values as Kubernetes spells them. */
@NullMarked
package dev.plimsoll.model.text;

import org.jspecify.annotations.NullMarked;
