/** The custom resources' types, from which their definitions are generated. */
@NullMarked
package dev.plimsoll.api;

import org.jspecify.annotations.NullMarked;
