/** The API and the page that show what the features decide, and the client that commands reach them with. */
@NullMarked
package dev.plimsoll.console;

import org.jspecify.annotations.NullMarked;
