/** What Sveltos expects of its agent beside reports: the version gate, the probes and the metrics port. */
@NullMarked
package dev.plimsoll.feature.evaluation.agent;

import org.jspecify.annotations.NullMarked;
