package dev.plimsoll.applyset.dryrun;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.plimsoll.applyset.objects.ControllerFields;
import dev.plimsoll.applyset.objects.KeepMarker;
import dev.plimsoll.applyset.objects.Kinds;
import dev.plimsoll.applyset.objects.ManagedFields;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.ApplyOptions.Force;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.FieldChange;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds out by server-side dry runs what applying one object would do. */
final class DryRun {
    private static final int READS_OF_A_BUSY_OBJECT = 4;
    private static final Pattern CONFLICTING_MANAGER = Pattern.compile("conflict with \"([^\"]*)\"");

    private final Api api;
    private final Queried queried;
    private final ObjectRef ref;
    private final String setId;
    private final ApplyOptions options;
    /** What will be sent: the manifest, less what is left to controllers, with the set's label. */
    private final ObjectNode body;

    private final Set<String> notes = new LinkedHashSet<>();
    private boolean force;

    DryRun(Api api, Queried queried, SetObject desired, String setId, ApplyOptions options) {
        this.api = api;
        this.queried = queried;
        this.ref = desired.ref();
        this.setId = setId;
        this.options = options;
        this.body = desired.body().deepCopy();
    }

    Change change() {
        try {
            if (containerIsNew()) {
                return creation(false, "");
            }
            Optional<Change> change = Optional.empty();
            for (int read = 1; change.isEmpty(); read++) {
                boolean last = read == READS_OF_A_BUSY_OBJECT;
                change = api.find(ref).map(live -> update(live, last)).orElseGet(() -> create(last));
            }
            return change.get();
        } catch (ApiException e) {
            if (!e.forbidden() && !DeadWebhook.failedConversion(e)) {
                throw new PlanException("could not plan " + ref + ": " + e.getMessage(), e);
            }
            return refused(e, String.valueOf(e.getMessage()), creation(false, ""));
        }
    }

    /** The server cannot be asked about an object whose Namespace or CRD is yet to be created. */
    private boolean containerIsNew() {
        return SetObject.containersOf(ref).stream()
                .flatMap(container -> queried.find(container, Change.class).stream())
                .anyMatch(change -> change.action() == Action.CREATE);
    }

    /** Empty, as {@link #update} is, if the object changed between two calls, which would show as our change. */
    private Optional<Change> create(boolean last) {
        Change creation = creation(false, "");
        Outcome outcome = dryRun(step(false));
        if (outcome.done()) {
            boolean exists =
                    !Precondition.of(outcome.object()).resourceVersion().isEmpty();
            return exists && !last ? Optional.empty() : Optional.of(creation(true, ""));
        }
        ApiException error = requireNonNull(outcome.error());
        Change otherwise = creation;
        if (error.notFound()) {
            // The set may be about to add this version to its CRD, and the object exist in another.
            otherwise = new Kinds(api, List.of())
                    .served(GroupKind.of(ref.type()))
                    .flatMap(type -> api.find(type.named(ref.namespace(), ref.name())))
                    .map(live -> unverifiedUpdate(ManagedFields.of(live).takenFromClientSideApply()))
                    .orElse(creation);
        }
        return Optional.of(refused(error, outcome.problem(), otherwise));
    }

    private Optional<Change> update(ObjectNode live, boolean last) {
        if (live.path("metadata").has("deletionTimestamp")) {
            notes.add("once the old one has gone");
            return Optional.of(creation(false, Precondition.of(live).uid()));
        }
        String liveSet = Members.partOf(live);
        boolean member = liveSet.equals(setId);
        force = options.force() == Force.ALWAYS || (options.force() == Force.MEMBERS && member);
        if (!setId.isEmpty() && !liveSet.isEmpty() && !member && !force) {
            return Optional.of(blocked("it belongs to another set" + forceHint(), List.of()));
        }
        label(setId.isEmpty() ? liveSet : setId);
        if (!member && !setId.isEmpty()) {
            notes.add("it joins the set");
        }
        ControllerFields.removeFilled(body, live);
        if (ControllerFields.isAutoscaled(api, new SetObject(ref, body), live)) {
            body.withObjectProperty("spec").remove("replicas");
            notes.add("spec.replicas is left to its autoscaler");
        }

        ManagedFields ownership = ManagedFields.of(live).takenFromClientSideApply();
        Outcome outcome = dryRun(step(force));
        if (outcome.result() == Outcome.Result.CONFLICT && !conflictsOnlyWithFormerManagers(outcome, ownership)) {
            String conflict = outcome.problem().replaceAll("\\s*\\n-?\\s*", " ");
            return Optional.of(blocked(conflict + forceHint(), asked(live)));
        }
        // Later on, such an entry is more likely a field that somebody added on purpose.
        if (liveSet.isEmpty()) {
            ownership = ownership.takenFromServerSideKubectl();
        }
        // A dry run of the apply itself still goes by the old ownership.
        if (ownership.taken()
                && (outcome.done()
                        || outcome.result() == Outcome.Result.CONFLICT
                        || !invalidFields(outcome).isEmpty())) {
            outcome = dryRunAfterHandover(ownership);
        }
        List<List<String>> leftovers = leftovers(outcome, live);
        if (!leftovers.isEmpty()) {
            ManagedFields wider =
                    leftovers.stream().reduce(ownership, ManagedFields::takingField, (first, second) -> second);
            Outcome without = dryRunAfterHandover(wider);
            if (without.done()) {
                for (List<String> path : leftovers) {
                    List<String> managers = ownership.otherManagers(path);
                    if (!managers.isEmpty() && !force) {
                        String cause =
                                outcome.problem() + "; " + Names.few(managers) + " set " + String.join(".", path);
                        return Optional.of(blocked(cause + forceHint(), asked(live)));
                    }
                }
                ownership = wider;
                outcome = without;
            }
        }
        if (!outcome.done()) {
            return Optional.of(refusedUpdate(ownership, outcome));
        }
        if (!last && !Precondition.of(live).equals(Precondition.of(outcome.object()))) {
            return Optional.empty();
        }
        List<FieldChange> fields = diff(live, outcome.object());
        return Optional.of(fields.isEmpty() && !ownership.taken() ? unchanged() : updating(ownership, true, fields));
    }

    private static boolean conflictsOnlyWithFormerManagers(Outcome conflict, ManagedFields ownership) {
        Set<String> present =
                ownership.others().stream().map(ManagedFields::manager).collect(toSet());
        return ownership.taken()
                && causes(conflict)
                        .flatMap(cause -> CONFLICTING_MANAGER
                                .matcher(cause.path("message").asText())
                                .results())
                        .noneMatch(manager -> present.contains(manager.group(1)));
    }

    /** As a patch to the expected result, which the server then defaults, validates and admits. */
    private Outcome dryRunAfterHandover(ManagedFields ownership) {
        ObjectNode patch = Json.mergePatch(ownership.live(), ownership.afterApplying(body));
        return dryRun(new Step.Patch(ref, "", Precondition.uid(""), patch, ""));
    }

    /** Refused fields that the manifest does not set, such as the defaults of a rolling update under {@code Recreate}. */
    private List<List<String>> leftovers(Outcome refusal, ObjectNode live) {
        return invalidFields(refusal).stream()
                .filter(field -> field.matches("[\\w.]+"))
                .filter(field -> isSet(live, field) && !isSet(body, field))
                .map(Splitter.on('.')::splitToList)
                .toList();
    }

    private static boolean isSet(JsonNode object, String field) {
        JsonNode value = object.at("/" + field.replace('.', '/'));
        return !value.isMissingNode() && !value.isNull();
    }

    private Change refusedUpdate(ManagedFields ownership, Outcome refusal) {
        ObjectNode live = ownership.live();
        ApiException error = requireNonNull(refusal.error());
        Change otherwise = unverifiedUpdate(ownership);
        if (DeadWebhook.caused(error) && otherwise.fields().isEmpty() && !ownership.taken()) {
            // There is nothing to write, so it does not matter that a webhook is down.
            return unchanged();
        }
        List<String> invalid = invalidFields(refusal);
        if (invalid.isEmpty()) {
            return refused(error, refusal.problem(), otherwise);
        }
        Replacement replacement = new Replacement(api, new SetObject(ref, body), live);
        Outcome asNew = dryRun(replacement.creation());
        if (!asNew.done() && asNew.result() != Outcome.Result.CONFLICT && !Replacement.exceedsQuota(asNew.problem())) {
            return refused(requireNonNull(asNew.error()), asNew.problem(), otherwise);
        }
        List<String> managers = ownership.otherManagers(List.of());
        if (!managers.isEmpty()
                && dryRunAfterHandover(ownership.taking(entry -> true)).done()) {
            return refused(
                    error,
                    refusal.problem() + "; the manifest clashes with fields set by " + Names.few(managers),
                    otherwise);
        }
        // Valid as a new object but not as an update: that is what immutable means, however a kind words it.
        String why = String.join(", ", invalid) + " cannot be changed in place";
        Optional<String> forbidden = whyNotRecreate(replacement);
        if (forbidden.isPresent()) {
            return refused(error, why + "; " + forbidden.get(), otherwise);
        }
        Optional<String> obstacle = replacement.obstacle(asNew.problem());
        if (obstacle.isPresent()) {
            ApiException cause = Replacement.exceedsQuota(asNew.problem()) ? requireNonNull(asNew.error()) : error;
            return refused(cause, why + ", and " + obstacle.get(), recreation(live, false, why));
        }
        return recreation(live, true, why);
    }

    private Optional<String> whyNotRecreate(Replacement replacement) {
        if (SetObject.isContainer(ref)) {
            return Optional.of("it is never re-created, as its objects would be lost");
        }
        Optional<KeepMarker> marker = KeepMarker.on(replacement.live());
        if (marker.isPresent()) {
            return marker.map(keep -> "it is not re-created, as " + keep.reason());
        }
        if ((!options.recreate() || !options.allowsDataLoss(ref)) && replacement.holdsData()) {
            return Optional.of("--recreate with --allow-data-loss " + ApplyOptions.consentFor(ref)
                    + " deletes it, stored data included, and creates it again");
        }
        return options.recreate()
                ? Optional.empty()
                : Optional.of("--recreate deletes the object and creates it again");
    }

    /** An admission policy's denial is a 422 too, but names no field. */
    private static List<String> invalidFields(Outcome outcome) {
        ApiException error = outcome.error();
        return error == null || error.code() != 422
                ? List.of()
                : causes(outcome)
                        .map(cause -> cause.path("field").asText())
                        .filter(field -> !field.isEmpty())
                        .distinct()
                        .toList();
    }

    private static Stream<JsonNode> causes(Outcome refusal) {
        return requireNonNull(refusal.error()).status().at("/details/causes").valueStream();
    }

    /** A refusal is an answer about the object; an outage is not. */
    private Outcome dryRun(Step step) {
        Outcome outcome = new StepRunner(api).rehearse(step);
        ApiException error = outcome.error();
        if (error != null && (error.code() == 0 || error.code() == 401 || error.code() == 429 || error.code() > 500)) {
            throw error;
        }
        return outcome;
    }

    private void label(String set) {
        if (!set.isEmpty()) {
            body.withObject("/metadata/labels").put(Members.PART_OF, set);
        }
    }

    private Step step(boolean forced) {
        label(setId);
        return new Step.Apply(ref, body, Members.FIELD_MANAGER, forced, "");
    }

    private Change creation(boolean verified, String replacedUid) {
        List<FieldChange> fields = FieldDiff.between(ref.skeleton(), body).stream()
                .filter(field -> !field.path().contains(Members.PART_OF))
                .toList();
        return new Change(
                ref, Action.CREATE, verified, String.join("; ", notes), fields, replacedUid, Plan.of(step(false)));
    }

    private Change updating(ManagedFields ownership, boolean verified, List<FieldChange> fields) {
        Plan plan = ownership.taken() ? Plan.of(ownership.handover(ref), step(force)) : Plan.of(step(force));
        return new Change(ref, Action.UPDATE, verified, String.join("; ", notes), fields, "", plan);
    }

    private Change unverifiedUpdate(ManagedFields ownership) {
        label(setId.isEmpty() ? Members.partOf(ownership.live()) : setId);
        return updating(ownership, false, diff(ownership.live(), ownership.afterApplying(body)));
    }

    private Change recreation(ObjectNode live, boolean verified, String why) {
        String uid = Precondition.of(live).uid();
        Plan plan = Plan.of(new Step.Delete(ref, Precondition.uid(uid), why), step(force));
        return new Change(ref, Action.RECREATE, verified, why, asked(live), uid, plan);
    }

    private Change unchanged() {
        return new Change(ref, Action.UNCHANGED, true, String.join("; ", notes), List.of(), "", Plan.EMPTY);
    }

    private Change refused(ApiException error, String why, Change otherwise) {
        queried.publish(ref, new ServerRefusal(error, otherwise));
        return blocked(why, otherwise.action() == Action.CREATE ? List.of() : set(otherwise.fields()));
    }

    private Change blocked(String why, List<FieldChange> fields) {
        return Change.withoutWrite(ref, Action.BLOCKED, why, fields);
    }

    /** With no answer from the server to compare, the fields that the manifest sets to something new. */
    private List<FieldChange> asked(ObjectNode live) {
        return set(diff(live, body));
    }

    private static List<FieldChange> set(List<FieldChange> fields) {
        return fields.stream().filter(field -> field.after() != null).toList();
    }

    private List<FieldChange> diff(ObjectNode before, ObjectNode after) {
        List<FieldChange> fields = FieldDiff.between(comparable(before), comparable(after));
        // The changes of a whole set are in memory at once, and the old values are as large as their writers like.
        return options.showsValues()
                ? fields
                : fields.stream()
                        .limit(2)
                        .map(field -> new FieldChange(field.path(), null, null))
                        .toList();
    }

    private ObjectNode comparable(ObjectNode object) {
        ObjectNode copy = SetObject.withoutServerFields(object);
        if (body.path("status").isEmpty()) {
            copy.remove("status");
        }
        return copy;
    }

    private String forceHint() {
        return options.force() == Force.NEVER ? "; --force-conflicts takes it over" : "";
    }
}
