package dev.plimsoll.feature.evaluation.policy;

import com.google.common.base.Strings;
import dev.plimsoll.api.sveltos.ResourceSelector;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.cel.CelRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A selector's CEL rules. As upstream, a broken rule counts as false; only reaching a limit fails the policy. */
final class CelRules {
    private final Map<String, CelRule> rules = new LinkedHashMap<>();
    private final Compilation compilation;
    private final boolean given;

    CelRules(@Nullable List<ResourceSelector.NamedRule> specs, String field, Compilation compilation) {
        this.compilation = compilation;
        List<Map.Entry<String, String>> sources = SpecFields.each(
                specs,
                field,
                (spec, at) -> Map.entry(
                        at + " (" + Strings.nullToEmpty(spec.name()) + ")", Strings.nullToEmpty(spec.rule())));
        given = !sources.isEmpty();
        for (Map.Entry<String, String> source : sources) {
            try {
                CelRule rule = CelRule.compile(source.getValue());
                compilation.count(rule.bytes());
                rules.put(source.getKey(), rule);
            } catch (ScriptException e) {
                if (e.limitExceeded()) {
                    throw new PolicyException(source.getKey(), e);
                }
                compilation.warn(source.getKey(), "counts as false, as it does not compile: " + e.getMessage());
            }
        }
    }

    boolean given() {
        return given;
    }

    boolean accept(CachedObject object) {
        for (Map.Entry<String, CelRule> rule : rules.entrySet()) {
            try {
                if (rule.getValue().test(object.object(), compilation.settings().scripts())) {
                    return true;
                }
            } catch (ScriptException e) {
                if (e.limitExceeded()) {
                    throw new PolicyException(rule.getKey(), e);
                }
                compilation.warn(
                        rule.getKey(),
                        PolicyProblem.of(
                                rule.getKey(),
                                "counted as false for " + object + ": " + e.getMessage(),
                                "counted as false for an object, as " + e.redacted()));
            }
        }
        return false;
    }
}
