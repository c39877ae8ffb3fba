package dev.plimsoll.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.plan.ApplyOptions.Force;
import dev.plimsoll.plan.Change.Action;
import java.util.List;
import java.util.Optional;

/** Plans one object by a server-side dry run, and publishes its {@link Change} under its identity. */
record ObjectQuerier(Resource desired, String setId, ApplyOptions options) implements Querier {
    private static final int READS_OF_A_BUSY_OBJECT = 4;

    @Override
    public Change query(Api api, Queried queried) {
        Change change;
        try {
            change = decide(api, new Prerequisites(desired, queried));
        } catch (ApiException e) {
            if (!e.forbidden()) {
                throw new PlanException("could not plan " + desired + ": " + e.getMessage(), e);
            }
            change = blocked(String.valueOf(e.getMessage()), List.of());
        }
        queried.publish(GroupKind.identity(desired.ref()), change);
        return change;
    }

    private Change decide(Api api, Prerequisites before) {
        if (before.containerIsNew()) {
            return change(Action.CREATE, false, "", creation(), "", apply(setId, false));
        }
        for (int read = 1; ; read++) {
            Optional<ObjectNode> found = api.find(desired.ref());
            if (found.isEmpty()) {
                return create(api, before);
            }
            ObjectNode live = found.get();
            if (live.path("metadata").has("deletionTimestamp")) {
                return change(
                        Action.CREATE, false, "once the old one has gone", creation(), uid(live), apply(setId, false));
            }
            String liveSet = ApplySet.partOf(live);
            boolean member = liveSet.equals(setId);
            boolean force = options.force() == Force.ALWAYS || (options.force() == Force.MEMBERS && member);
            if (!setId.isEmpty() && !liveSet.isEmpty() && !member && !force) {
                return blocked("it belongs to another set" + forceHint(), List.of());
            }
            Step.Apply step = apply(setId.isEmpty() ? liveSet : setId, force);
            Outcome rehearsal = rehearse(api, step);
            if (!rehearsal.done()) {
                return refused(api, before, live, rehearsal, step);
            }
            // Someone else's write between the two calls would show as our change.
            if (Precondition.of(live).equals(Precondition.of(rehearsal.object())) || read == READS_OF_A_BUSY_OBJECT) {
                List<FieldChange> fields = Diff.between(comparable(live), comparable(rehearsal.object()));

                return fields.isEmpty()
                        ? Change.withoutWrite(desired.ref(), Action.UNCHANGED, "", fields)
                        : change(
                                Action.UPDATE,
                                true,
                                member || setId.isEmpty() ? "" : "it joins the set",
                                fields,
                                "",
                                step);
            }
        }
    }

    private Change create(Api api, Prerequisites before) {
        Step.Apply step = apply(setId, false);
        Outcome rehearsal = rehearse(api, step);
        return rehearsal.done() || before.mayExplain(rehearsal)
                ? change(Action.CREATE, rehearsal.done(), "", creation(), "", step)
                : blocked(rehearsal.problem(), List.of());
    }

    private Change refused(Api api, Prerequisites before, ObjectNode live, Outcome refusal, Step.Apply step) {
        if (refusal.result() == Outcome.Result.CONFLICT) {
            return blocked(refusal.problem().replaceAll("\\s*\\n-?\\s*", " ") + forceHint(), asked(live));
        }
        if (before.mayExplain(refusal)) {
            return change(Action.UPDATE, false, "", asked(live), "", step);
        }
        List<String> invalid = invalidFields(refusal);
        if (invalid.isEmpty()) {
            return blocked(refusal.problem(), List.of());
        }
        // Valid as a new object but not as an update: that is what immutable means, however a kind words it.
        Outcome anew = rehearse(api, new Step.Create(desired.ref(), step.body(), ""));
        boolean heldByTheOldOne =
                anew.problem().contains("already allocated") || anew.problem().contains("exceeded quota");
        if (!anew.done() && anew.result() != Outcome.Result.CONFLICT && !heldByTheOldOne && !before.mayExplain(anew)) {
            return blocked(anew.problem(), List.of());
        }
        String why = String.join(", ", invalid) + " cannot be changed in place";
        if (Resource.isContainer(desired.ref())) {
            return blocked(refusal.problem() + "; it is never re-created, as its objects would be lost", asked(live));
        }
        if (!options.recreate()) {
            return blocked(why + "; --recreate deletes the object and creates it again", asked(live));
        }
        Plan plan = Plan.of(new Step.Delete(desired.ref(), Precondition.uid(uid(live)), why), step);
        return new Change(desired.ref(), Action.RECREATE, !heldByTheOldOne, why, asked(live), uid(live), plan);
    }

    /** An admission policy's denial is a 422 too, but names no field. */
    private static List<String> invalidFields(Outcome refusal) {
        ApiException error = requireNonNull(refusal.error());
        return error.status()
                .at("/details/causes")
                .valueStream()
                .map(cause -> cause.path("field").asText())
                .filter(field -> error.code() == 422 && !field.isEmpty())
                .distinct()
                .toList();
    }

    /** A refusal is an answer about the object; an outage is not. */
    private static Outcome rehearse(Api api, Step step) {
        Outcome outcome = new StepRunner(api).rehearse(step);
        ApiException error = outcome.error();
        if (error != null && (error.code() == 0 || error.code() == 401 || error.code() == 429 || error.code() > 500)) {
            throw error;
        }
        return outcome;
    }

    private Step.Apply apply(String set, boolean force) {
        ObjectNode body = desired.body().deepCopy();
        if (!set.isEmpty()) {
            body.withObject("/metadata/labels").put(ApplySet.PART_OF, set);
        }
        return new Step.Apply(desired.ref(), body, ApplySet.FIELD_MANAGER, force, "");
    }

    private List<FieldChange> creation() {
        return Diff.between(desired.ref().skeleton(), desired.body());
    }

    /** With no answer from the server to compare, the fields that the manifest sets to something new. */
    private List<FieldChange> asked(ObjectNode live) {
        return Diff.between(comparable(live), comparable(desired.body())).stream()
                .filter(field -> field.after() != null)
                .toList();
    }

    private ObjectNode comparable(ObjectNode object) {
        ObjectNode copy = Resource.withoutServerFields(object);
        if (desired.body().path("status").isEmpty()) {
            copy.remove("status");
        }
        return copy;
    }

    private String forceHint() {
        return options.force() == Force.NEVER ? "; --force-conflicts takes it over" : "";
    }

    private Change change(
            Action action, boolean verified, String note, List<FieldChange> fields, String replacedUid, Step step) {
        return new Change(desired.ref(), action, verified, note, fields, replacedUid, Plan.of(step));
    }

    private Change blocked(String why, List<FieldChange> fields) {
        return Change.withoutWrite(desired.ref(), Action.BLOCKED, why, fields);
    }

    private static String uid(JsonNode live) {
        return live.at("/metadata/uid").asText();
    }
}
