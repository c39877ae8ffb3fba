package dev.plimsoll.evaluation.policy;

/** A policy has no result. The message starts with the field at fault, and leaves naming the policy to the caller. */
public final class PolicyException extends RuntimeException {
    public PolicyException(String field, String problem) {
        super(field + ": " + problem);
    }
}
