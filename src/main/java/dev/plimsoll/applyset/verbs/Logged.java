package dev.plimsoll.applyset.verbs;

import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import java.util.List;
import org.jboss.logging.Logger;

/** Wrappers that log the start of each phase and, if it succeeds, its end, and that name the phase in an error. */
public final class Logged {
    private Logged() {}

    public static Querier querier(Monitor monitor, Logger.Level level, Querier inner) {
        return new Querying(monitor, level, inner);
    }

    public static Destroyer destroyer(Monitor monitor, Destroyer inner) {
        return new Destroying(monitor, inner);
    }

    public record Querying(Monitor monitor, Logger.Level level, Querier inner) implements Querier {
        @Override
        public Ensurer query(Api api, Queried queried) {
            monitor.log(level, "querying...");
            Ensurer found = PlanException.during("querying", () -> inner.query(api, queried));
            monitor.log(level, "queried");
            return new Ensuring(monitor, level, found);
        }
    }

    record Ensuring(Monitor monitor, Logger.Level level, Ensurer inner) implements Ensurer {
        @Override
        public List<Change> changes() {
            return inner.changes();
        }

        @Override
        public Plan plan() {
            return inner.plan();
        }

        @Override
        public void ensure(Client client) {
            monitor.log(level, "ensuring...");
            PlanException.runDuring("ensuring", () -> inner.ensure(client));
            monitor.log(level, "ensured");
        }
    }

    record Destroying(Monitor monitor, Destroyer inner) implements Destroyer {
        @Override
        public List<Change> changes() {
            return inner.changes();
        }

        @Override
        public void destroy(Client client) {
            monitor.log(Logger.Level.INFO, "destroying...");
            PlanException.runDuring("destroying", () -> inner.destroy(client));
            monitor.log(Logger.Level.INFO, "destroyed");
        }
    }
}
