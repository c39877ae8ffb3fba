package dev.plimsoll.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.plimsoll.evaluation.api.ResourceSelector;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** One entry of {@code resourceSelectors}. It runs its scripts only on objects that changed since its last run. */
public final class Selector {
    private final String field;
    private final String group;
    private final String version;
    private final String kind;
    private final String namespace;
    private final String name;
    private final List<LabelTest> labelTests;
    private final boolean includesDeleting;
    private final CelRules rules;
    private final Optional<Script> script;
    private List<Candidate> judged = List.of();
    private BitSet accepted = new BitSet();

    Selector(ResourceSelector spec, String field, boolean alwaysIncludesDeleting, Compiler compiler) {
        this.field = field;
        group = Strings.nullToEmpty(spec.group());
        version = Fields.required(spec.version(), field + ".version");
        kind = Fields.required(spec.kind(), field + ".kind");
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

    /** Whether an object of this kind passes everything but the scripts. Any thread may ask. */
    public boolean considers(Candidate candidate) {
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

    /** The objects must be in {@link Candidate#LIST_ORDER}, which lets one walk pair them with the last run's. */
    List<Candidate> select(List<Candidate> objects) {
        List<Candidate> considered = objects.stream().filter(this::considers).toList();
        if (!rules.given() && script.isEmpty()) {
            return considered;
        }
        BitSet verdicts = new BitSet();
        int old = 0;
        for (int i = 0; i < considered.size(); i++) {
            Candidate candidate = considered.get(i);
            while (old < judged.size()
                    && !judged.get(old).equals(candidate)
                    && Candidate.LIST_ORDER.compare(judged.get(old), candidate) < 0) {
                old++;
            }
            boolean known = old < judged.size() && judged.get(old).equals(candidate);
            verdicts.set(i, known ? accepted.get(old++) : accepts(candidate));
        }
        if (script.map(Script::repeatable).orElse(true)) {
            judged = considered;
            accepted = verdicts;
        }
        return verdicts.stream().mapToObj(considered::get).toList();
    }

    private boolean accepts(Candidate candidate) {
        JsonNode object = candidate.object();
        return rules.accept(object, candidate)
                || script.map(lua -> lua.onObject(object, candidate).flag("matching"))
                        .orElse(false);
    }

    /** Stands for the objects that this selector did not find. */
    ObjectId nothing() {
        return new ObjectId(apiVersion(), kind, namespace, "");
    }
}
