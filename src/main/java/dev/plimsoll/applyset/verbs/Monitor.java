package dev.plimsoll.applyset.verbs;

import org.jboss.logging.Logger;

/** Where a pass says what it is doing. Lines name objects and never quote them. */
@FunctionalInterface
public interface Monitor {
    void log(Logger.Level level, String line);

    /** Everything at debug level, for callers that report each change themselves. */
    static Monitor quiet() {
        return (level, line) -> Logger.getLogger(Monitor.class).debug(line);
    }

    default Monitor about(Object subject) {
        return (level, line) -> log(level, subject + ": " + line);
    }
}
