/** The certificates of the HTTPS port: making, renewing and presenting its own, and checking clients'. */
@NullMarked
package dev.plimsoll.admission.tls;

import org.jspecify.annotations.NullMarked;
