package dev.plimsoll.feature.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedSet;
import dev.plimsoll.api.sveltos.ResourceSelector;
import dev.plimsoll.feature.evaluation.result.ObjectId;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.model.meta.LabelSelector;
import dev.plimsoll.model.meta.LabelSelector.Operator;
import dev.plimsoll.model.meta.LabelSelector.Requirement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One entry of {@code resourceSelectors}. It runs its scripts only on objects that changed since its last run. */
public final class ObjectSelector {

    private final String field;
    private final String apiVersion;
    private final String kind;
    private final String namespace;
    private final String name;
    private final LabelSelector labels;
    private final boolean includesDeleting;
    private final CelRules rules;
    private final Optional<LuaField> script;
    /** The sorted fingerprints of the last run's objects, with the answer in the lowest bit. */
    private long[] answers = new long[0];

    ObjectSelector(ResourceSelector spec, String field, boolean alwaysIncludesDeleting, Compilation compilation) {
        this.field = field;
        String version = SpecFields.required(spec.version(), field + ".version");
        apiVersion = Strings.isNullOrEmpty(spec.group()) ? version : spec.group() + "/" + version;
        kind = SpecFields.required(spec.kind(), field + ".kind");
        namespace = Strings.nullToEmpty(spec.namespace());
        name = Strings.nullToEmpty(spec.name());
        labels = allLabels(spec, field);
        includesDeleting = alwaysIncludesDeleting || requireNonNullElse(spec.includeDeletingResources(), false);
        rules = new CelRules(spec.evaluateCEL(), field + ".evaluateCEL", compilation);
        script = compilation.script(spec.evaluate(), field + ".evaluate");
    }

    private static LabelSelector allLabels(ResourceSelector spec, String field) {
        LabelSelector selector = requireNonNullElse(spec.selector(), LabelSelector.ALL);
        var unused = SpecFields.each(
                selector.matchExpressions(),
                field + ".selector.matchExpressions",
                (each, at) -> SpecFields.required(each.key(), at + ".key"));
        selector.check(field + ".selector");
        List<Requirement> all = new ArrayList<>(
                SpecFields.each(spec.labelFilters(), field + ".labelFilters", ObjectSelector::requirement));
        for (Requirement each : selector.requirements()) {
            // This list is searched by bisection, so a very long one does not slow the watch that tests each object.
            all.add(new Requirement(
                    each.key(),
                    each.operator(),
                    ImmutableSortedSet.copyOf(each.listed()).asList()));
        }
        return new LabelSelector(null, all);
    }

    private static Requirement requirement(ResourceSelector.LabelFilter filter, String field) {
        String key = SpecFields.required(filter.key(), field + ".key");
        List<String> value = List.of(Strings.nullToEmpty(filter.value()));
        return switch (SpecFields.required(filter.operation(), field + ".operation")) {
            case Equal -> new Requirement(key, Operator.IN, value);
            case Different -> new Requirement(key, Operator.NOT_IN, value);
            case Has -> new Requirement(key, Operator.EXISTS, null);
            case DoesNotHave -> new Requirement(key, Operator.DOES_NOT_EXIST, null);
        };
    }

    public String field() {
        return field;
    }

    public String apiVersion() {
        return apiVersion;
    }

    public String kind() {
        return kind;
    }

    /** Empty for all. */
    public String namespace() {
        return namespace;
    }

    /** Empty for all. */
    public String name() {
        return name;
    }

    /** Its {@code labelFilters} and its {@code selector} together. */
    public LabelSelector labels() {
        return labels;
    }

    /** Whether an object of this kind passes everything but the scripts. Any thread may ask. */
    public boolean considers(CachedObject object) {
        return (namespace.isEmpty() || namespace.equals(object.namespace()))
                && (name.isEmpty() || name.equals(object.name()))
                && (includesDeleting || !object.deleting())
                && labels.matches(object.labels());
    }

    /** Of the objects that it {@link #considers}, those that its scripts accept. */
    List<CachedObject> select(List<CachedObject> considered) {
        if (!rules.given() && script.isEmpty()) {
            return considered;
        }
        long[] next = new long[considered.size()];
        List<CachedObject> selected = new ArrayList<>();
        for (int i = 0; i < next.length; i++) {
            CachedObject object = considered.get(i);
            long yes = object.fingerprint() | 1;
            boolean accepted = remembers(yes) || (!remembers(yes - 1) && accepts(object));
            next[i] = accepted ? yes : yes - 1;
            if (accepted) {
                selected.add(object);
            }
        }
        if (script.map(LuaField::repeatable).orElse(true)) {
            Arrays.sort(next);
            answers = next;
        }
        return selected;
    }

    private boolean remembers(long answer) {
        return Arrays.binarySearch(answers, answer) >= 0;
    }

    long rememberedBytes() {
        return (long) answers.length * Long.BYTES;
    }

    private boolean accepts(CachedObject object) {
        try {
            return rules.accept(object)
                    || script.map(lua -> lua.onObject(object).flag("matching")).orElse(false);
        } catch (PolicyException e) {
            throw new PolicyException(e.problem().on(object));
        }
    }

    /** Stands for the objects that this selector did not find. */
    ObjectId nothing() {
        return new ObjectId(apiVersion, kind, namespace, "");
    }
}
