package dev.plimsoll.applyset.verbs;

import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query, write or wait that failed. The message names the object; the server's refusal, if any, is among the causes. */
public final class PlanException extends RuntimeException {
    private static final String PHASE_PREFIX = "error while ";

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

    /** Names the phase in a failure of the work: once, however deeply reductions nest. */
    static <T> T during(String phase, Supplier<T> work) {
        try {
            return work.get();
        } catch (ApiException | PlanException e) {
            String message = String.valueOf(e.getMessage());
            throw message.startsWith(PHASE_PREFIX) ? e : new PlanException(PHASE_PREFIX + phase + ": " + message, e);
        }
    }

    static void runDuring(String phase, Runnable work) {
        during(phase, () -> {
            work.run();
            return true;
        });
    }
}
