package dev.plimsoll.feature.evaluation.result;

import dev.plimsoll.script.ScriptException;

/** A policy has no result. The message is the redacted one, and leaves naming the policy to the caller. */
public final class PolicyException extends RuntimeException {
    private final transient PolicyProblem problem;

    public PolicyException(PolicyProblem problem) {
        super(problem.redacted());
        this.problem = problem;
    }

    /** The text must hold nothing that was read from an object. */
    public PolicyException(String field, String text) {
        this(PolicyProblem.of(field, text));
    }

    public PolicyException(String field, ScriptException failure) {
        this(PolicyProblem.of(field, String.valueOf(failure.getMessage()), failure.redacted()));
    }

    public PolicyProblem problem() {
        return problem;
    }
}
