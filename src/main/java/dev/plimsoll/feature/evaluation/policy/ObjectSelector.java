package dev.plimsoll.feature.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.plimsoll.api.sveltos.ResourceSelector;
import dev.plimsoll.feature.evaluation.result.ObjectId;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** One entry of {@code resourceSelectors}. It runs its scripts only on objects that changed since its last run. */
public final class ObjectSelector {
    /** A label selector that nothing fits. */
    public static final String NO_OBJECT = "none,!none";

    private final String field;
    private final String group;
    private final String version;
    private final String kind;
    private final String namespace;
    private final String name;
    private final List<LabelTest> labelTests;
    private final boolean includesDeleting;
    private final CelRules rules;
    private final Optional<LuaField> script;
    /** The sorted fingerprints of the last run's objects, with the verdict in the lowest bit. */
    private long[] verdicts = new long[0];

    ObjectSelector(ResourceSelector spec, String field, boolean alwaysIncludesDeleting, Compilation compiler) {
        this.field = field;
        group = Strings.nullToEmpty(spec.group());
        version = SpecFields.required(spec.version(), field + ".version");
        kind = SpecFields.required(spec.kind(), field + ".kind");
        namespace = Strings.nullToEmpty(spec.namespace());
        name = Strings.nullToEmpty(spec.name());
        labelTests = LabelTest.of(spec, field);
        includesDeleting = alwaysIncludesDeleting || requireNonNullElse(spec.includeDeletingResources(), false);
        rules = new CelRules(spec.evaluateCEL(), field + ".evaluateCEL", compiler);
        script = compiler.script(spec.evaluate(), field + ".evaluate");
    }

    public String field() {
        return field;
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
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

    /** As much of its tests of labels as an API server can make, in that syntax; empty for none. */
    public String labelSelector() {
        return LabelTest.selector(labelTests);
    }

    /** Whether an object of this kind passes everything but the scripts. Any thread may ask. */
    public boolean considers(CachedObject candidate) {
        if ((!namespace.isEmpty() && !namespace.equals(candidate.namespace()))
                || (!name.isEmpty() && !name.equals(candidate.name()))
                || (candidate.deleting() && !includesDeleting)) {
            return false;
        }
        for (LabelTest test : labelTests) {
            if (!test.holds(candidate.labels())) {
                return false;
            }
        }
        return true;
    }

    /** Of the objects that it {@link #considers}, those that its scripts accept. */
    List<CachedObject> select(List<CachedObject> considered) {
        if (!rules.given() && script.isEmpty()) {
            return considered;
        }
        long[] next = new long[considered.size()];
        List<CachedObject> selected = new ArrayList<>();
        for (int i = 0; i < next.length; i++) {
            CachedObject candidate = considered.get(i);
            long yes = candidate.fingerprint() | 1;
            boolean accepted = remembers(yes) || (!remembers(yes - 1) && accepts(candidate));
            next[i] = accepted ? yes : yes - 1;
            if (accepted) {
                selected.add(candidate);
            }
        }
        if (script.map(LuaField::repeatable).orElse(true)) {
            Arrays.sort(next);
            verdicts = next;
        }
        return selected;
    }

    private boolean remembers(long verdict) {
        return Arrays.binarySearch(verdicts, verdict) >= 0;
    }

    long rememberedBytes() {
        return (long) verdicts.length * Long.BYTES;
    }

    private boolean accepts(CachedObject candidate) {
        try {
            return rules.accept(candidate)
                    || script.map(lua -> lua.onObject(candidate).flag("matching"))
                            .orElse(false);
        } catch (PolicyException e) {
            throw new PolicyException(e.problem().on(candidate));
        }
    }

    /** Stands for the objects that this selector did not find. */
    ObjectId nothing() {
        return new ObjectId(apiVersion(), kind, namespace, "");
    }
}
