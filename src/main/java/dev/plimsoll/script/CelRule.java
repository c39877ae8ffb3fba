package dev.plimsoll.script;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelEvaluationListener;
import dev.cel.runtime.CelRuntime;
import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A CEL expression over the variable {@code resource}, compiled once. Any number of threads may call it. */
public final class CelRule {
    private static final String VARIABLE = "resource";
    private static final int LARGEST_REGEX = 10_000;
    /** Built on first use: it is slow to build, and a native image must not do so at build time. */
    private static final Supplier<Cel> CEL = Suppliers.memoize(CelRule::environment);

    private final CelRuntime.Program program;

    private CelRule(CelRuntime.Program program) {
        this.program = program;
    }

    private static Cel environment() {
        return CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .maxRegexProgramSize(LARGEST_REGEX)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addVar(VARIABLE, SimpleType.DYN)
                .build();
    }

    /** Throws a {@link ScriptException} if the syntax or the types are wrong. */
    public static CelRule compile(String rule) {
        try {
            return new CelRule(CEL.get().createProgram(CEL.get().compile(rule).getAst()));
        } catch (CelValidationException e) {
            CelIssue first = e.getErrors().get(0);
            throw ScriptException.error(first.getSourceLocation().getLine(), first.getMessage());
        } catch (CelEvaluationException e) {
            throw ScriptException.error(0, String.valueOf(e.getMessage()));
        }
    }

    /** Throws a {@link ScriptException} if the rule fails, reaches a limit or gives anything but a boolean. */
    public boolean test(JsonNode resource, ScriptLimits limits) {
        Meter meter = new Meter(new Budget(limits, () -> 0));
        Object result;
        try {
            result = program.trace(Map.of(VARIABLE, view(resource)), meter);
        } catch (CelEvaluationException | RuntimeException e) {
            meter.rethrow();
            throw ScriptException.error(0, String.valueOf(e.getMessage()));
        }
        meter.rethrow();
        if (result instanceof Boolean answer) {
            return answer;
        }
        throw ScriptException.error(0, "the rule must give true or false");
    }

    /** The tree as CEL wants it, converted only where the rule looks. */
    private static Object view(JsonNode node) {
        if (node.isObject()) {
            return new Fields(node);
        } else if (node.isArray()) {
            return node.valueStream().map(CelRule::view).toList();
        } else if (node.isNumber()) {
            return node.isIntegralNumber() && node.canConvertToLong()
                    ? (Object) node.longValue()
                    : (Object) node.doubleValue();
        } else if (node.isBoolean()) {
            return node.booleanValue();
        }
        return node.isNull() ? NullValue.NULL_VALUE : node.asText();
    }

    private static final class Fields extends AbstractMap<String, Object> {
        private final JsonNode node;

        Fields(JsonNode node) {
            this.node = node;
        }

        @Override
        public boolean containsKey(Object key) {
            return key instanceof String name && node.has(name);
        }

        @Override
        public @Nullable Object get(Object key) {
            return containsKey(key) ? view(node.get((String) key)) : null;
        }

        @Override
        public Set<Map.Entry<String, Object>> entrySet() {
            return node.propertyStream()
                    .map(field -> Map.entry(field.getKey(), view(field.getValue())))
                    .collect(toCollection(LinkedHashSet::new));
        }
    }

    /** Hears of every value that the rule computes. CEL's {@code ||} and {@code &&} can swallow errors, so it remembers. */
    private static final class Meter implements CelEvaluationListener {
        private final Budget budget;
        private Budget.@Nullable Exceeded exceeded;

        Meter(Budget budget) {
            this.budget = budget;
        }

        @Override
        public void callback(CelExpr expression, Object value) {
            if (exceeded != null) {
                throw exceeded;
            }
            try {
                budget.hold(madeBytes(expression, value));
            } catch (Budget.Exceeded e) {
                exceeded = e;
                throw e;
            }
        }

        /** Only literals and {@code +} make anything that can grow. What they make counts until the rule ends. */
        private static long madeBytes(CelExpr expression, Object value) {
            CelExpr.ExprKind.Kind kind = expression.getKind();
            if (kind == CelExpr.ExprKind.Kind.LIST || kind == CelExpr.ExprKind.Kind.MAP) {
                return Census.OBJECT_BYTES + (value instanceof List<?> list ? Census.arrayBytes(list.size()) : 0);
            }
            if (kind != CelExpr.ExprKind.Kind.CALL
                    || !expression.call().function().equals("_+_")) {
                return 0;
            }
            if (value instanceof List<?> list) {
                // The macros map and filter add to their accumulator in place.
                CelExpr left = expression.call().args().get(0);
                boolean inPlace = left.getKind() == CelExpr.ExprKind.Kind.IDENT
                        && left.ident().name().startsWith("@");
                return inPlace ? 0 : Census.arrayBytes(list.size());
            } else if (value instanceof CelByteString bytes) {
                return Census.stringBytes(bytes.size());
            }
            return value instanceof String text ? Census.stringBytes(text.length()) : 0;
        }

        void rethrow() {
            if (exceeded != null) {
                throw ScriptException.limit(0, exceeded.reason());
            }
        }
    }
}
