package dev.plimsoll.applyset.verbs;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.ApiException;
import org.jboss.logging.Logger;

/** Logs the start of a verb's work and, if it succeeds, its end, and names the verb in an error. */
public enum Verb {
    QUERY("querying", "queried"),
    ENSURE("ensuring", "ensured"),
    DESTROY("destroying", "destroyed");

    private static final Logger LOG = Logger.getLogger(Verb.class);
    private static final String PREFIX = "error while ";

    private final String started;
    private final String ended;

    Verb(String started, String ended) {
        this.started = started;
        this.ended = ended;
    }

    /** The log names the object, and never quotes it. */
    public void run(ObjectRef subject, Runnable work) {
        LOG.debugf("%s: %s...", subject, started);
        run(work);
        LOG.debugf("%s: %s", subject, ended);
    }

    /** An error gets one prefix, however deeply the verbs nest. */
    void run(Runnable work) {
        try {
            work.run();
        } catch (ApiException | PlanException e) {
            String message = String.valueOf(e.getMessage());
            throw message.startsWith(PREFIX) ? e : new PlanException(PREFIX + started + ": " + message, e);
        }
    }
}
