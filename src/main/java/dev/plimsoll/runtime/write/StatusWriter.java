package dev.plimsoll.runtime.write;

import dev.plimsoll.model.meta.StatusUpdate;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The controllers' one way to write status. A status that would not change is not written. Calls block. */
@ApplicationScoped
public class StatusWriter {
    private final Writer writer;
    private final Clock clock;
    private final Map<String, StatusTurns> turns = new ConcurrentHashMap<>();

    public StatusWriter(Writer writer, Clock clock) {
        this.writer = writer;
        this.clock = clock;
    }

    /** For a pass, with every object of the feature. What is not written now, the next pass brings again. */
    public void writeAll(String source, Collection<StatusUpdate> updates) {
        turns.computeIfAbsent(source, name -> new StatusTurns())
                .write(
                        Plan.concat(updates.stream().map(Plan::status).toList()),
                        plan -> writer.ensureEach(source, plan),
                        clock.instant());
    }

    /** One status at once, for a caller that must know whether it is stored. Empty if it already was. */
    public Optional<Outcome> write(String source, StatusUpdate update) {
        return writer.ensure(source, Plan.status(update)).stream().findFirst();
    }
}
