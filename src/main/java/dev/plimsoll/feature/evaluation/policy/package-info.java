/** What a policy means: objects in, a result out, with no I/O. The controller and {@code evaluate} share it. */
@NullMarked
package dev.plimsoll.feature.evaluation.policy;

import org.jspecify.annotations.NullMarked;
