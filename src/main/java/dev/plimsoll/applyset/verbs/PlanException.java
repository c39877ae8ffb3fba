package dev.plimsoll.applyset.verbs;

import com.google.common.base.Throwables;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A query, write or wait that failed. The message names the object; the server's refusal, if any, is among the causes. */
public final class PlanException extends RuntimeException {
    public PlanException(String message) {
        super(message);
    }

    public PlanException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    public static PlanException of(Outcome outcome) {
        Step step = outcome.step();
        String why = outcome.result() == Outcome.Result.SKIPPED ? "writing is not allowed now" : outcome.problem();
        return new PlanException("could not " + step.verb() + " " + step.target() + ": " + why, outcome.error());
    }

    /** The API server's answer, if that is what failed. */
    public Optional<ApiException> refusal() {
        return Throwables.getRootCause(this) instanceof ApiException error ? Optional.of(error) : Optional.empty();
    }
}
