package dev.plimsoll.applyset.verbs;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What happens to one object.
 *
 * @param verified false if the server could not be asked, because the object needs something that comes before it
 * @param note why, or empty; it holds no secret
 * @param warnings what the API server said of the object while accepting it
 * @param replacedUid the object that must be gone before this one is applied, or empty
 */
public record Change(
        ObjectRef target,
        Action action,
        boolean verified,
        String note,
        List<FieldChange> fields,
        List<String> warnings,
        String replacedUid,
        Plan plan)
        implements Ensurer {
    public enum Action {
        CREATE,
        UPDATE,
        RECREATE,
        DELETE,
        UNCHANGED,
        /** It would have been deleted, but for the reason in the note. */
        KEEP,
        /** It cannot be done as asked, so the whole pass writes nothing. */
        BLOCKED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** With no warnings. */
    public Change(
            ObjectRef target,
            Action action,
            boolean verified,
            String note,
            List<FieldChange> fields,
            String replacedUid,
            Plan plan) {
        this(target, action, verified, note, fields, List.of(), replacedUid, plan);
    }

    public static Change withoutWrite(ObjectRef target, Action action, String note, List<FieldChange> fields) {
        return new Change(target, action, true, note, fields, "", Plan.EMPTY);
    }

    public Change withWarnings(List<String> said) {
        return new Change(target, action, verified, note, fields, said, replacedUid, plan);
    }

    /** Such as {@code create (unverified)}. */
    public String label() {
        return action + (verified ? "" : " (unverified)");
    }

    @Override
    public List<Change> changes() {
        return List.of(this);
    }

    @Override
    public void ensure(Client client) {
        if (action == Action.BLOCKED) {
            throw new PlanException(target + ": " + note);
        }
        for (Step step : plan.steps()) {
            if (step instanceof Step.Delete) {
                delete(step, client);
            } else {
                apply(step, client);
            }
        }
        // Its objects may come next, also when an earlier run created it and was then killed.
        if (target.type().equals(ResourceType.CRD) && action != Action.DELETE && action != Action.KEEP) {
            client.waits().untilReady(List.of(target), line -> {});
        }
        client.progress().accept(this);
    }

    private static void delete(Step step, Client client) {
        Outcome outcome = client.writer().apply(step);
        boolean namesake =
                outcome.result() == Outcome.Result.CONFLICT && outcome.problem().contains("UID in");
        if (!outcome.done() && !namesake) {
            throw PlanException.of(outcome);
        }
    }

    private void apply(Step step, Client client) {
        if (!replacedUid.isEmpty()) {
            client.waits().untilGone(Map.of(target, replacedUid));
        }
        // A quota or an address takes a moment to be free of the old object, and giving up would leave none.
        Outcome outcome = client.retry(replacedUid.isEmpty() ? Duration.ZERO : client.patience())
                .until(() -> client.writer().apply(step), sent -> sent.result() != Outcome.Result.FAILED);
        if (!outcome.done()) {
            throw PlanException.of(outcome);
        }
    }

    /** Leaves the steps out, as their bodies may hold a secret. */
    @Override
    public String toString() {
        return label() + " " + target + (note.isEmpty() ? "" : ": " + note);
    }
}
