package dev.plimsoll.feature.evaluation.result;

import com.google.common.base.Ascii;
import dev.plimsoll.model.text.Printable;

/**
 * What is wrong with a policy, starting with the field at fault. Neither text has a control character.
 *
 * @param message may quote the objects that the policy read, so it is only for those who may read its report
 * @param redacted quotes none of them, for Events, the log and other features
 */
public record PolicyProblem(String message, String redacted) {
    private static final int LONGEST = 1000;
    private static final String DETAILS =
            " (for the details see the report's agentFailureMessage, or run plimsoll evaluate)";

    public PolicyProblem {
        message = Ascii.truncate(Printable.of(message), LONGEST, "...");
        redacted = Ascii.truncate(Printable.of(redacted), LONGEST, "...");
    }

    /** The text must hold nothing that was read from an object. */
    public static PolicyProblem of(String field, String text) {
        return of(field, text, text);
    }

    public static PolicyProblem of(String field, String text, String redacted) {
        return new PolicyProblem(field + ": " + text, field + ": " + redacted);
    }

    /** The redacted text, and where the rest is. */
    public String forEveryone() {
        return redacted.equals(message) ? redacted : redacted + DETAILS;
    }

    /** An object's name is read from it too. */
    public PolicyProblem on(Object object) {
        return new PolicyProblem(message + " (for " + object + ")", redacted);
    }
}
