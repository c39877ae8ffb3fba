package dev.plimsoll.applyset.verbs;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.plimsoll.applyset.StagedApply;
import dev.plimsoll.applyset.dryrun.Prerequisites;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Plan;
import java.util.List;

/** Repeats a write for a moment, as the server goes on calling a dead webhook just after it is removed or mended. */
public record WebhookRetry(Ensurer write) implements Ensurer {
    @Override
    public List<Change> changes() {
        return write.changes();
    }

    @Override
    public Plan plan() {
        return write.plan();
    }

    @Override
    public void ensure(Client client) {
        Stopwatch trying = Stopwatch.createStarted();
        while (true) {
            try {
                write.ensure(client);
                return;
            } catch (PlanException e) {
                boolean webhook =
                        Throwables.getRootCause(e) instanceof ApiException error && Prerequisites.isFailedCall(error);
                if (!webhook
                        || trying.elapsed().compareTo(Comparators.min(StagedApply.SETTLING, client.patience())) > 0) {
                    throw e;
                }
                Waits.pause(StagedApply.BETWEEN_ROUNDS);
            }
        }
    }
}
