/** Serves the page and the API, which gather the features' explanations. */
@NullMarked
package dev.plimsoll.console;

import org.jspecify.annotations.NullMarked;
