package dev.plimsoll.evaluation;

import com.google.common.base.Ascii;
import dev.plimsoll.evaluation.policy.Result;

/** How a policy's latest evaluation ended. */
sealed interface Evaluated {
    record Pending() implements Evaluated {}

    record Succeeded(Result result) implements Evaluated {}

    record Failed(String problem) implements Evaluated {
        private static final int LONGEST = 1000;

        public Failed {
            problem = Ascii.truncate(problem, LONGEST, "...");
        }
    }
}
