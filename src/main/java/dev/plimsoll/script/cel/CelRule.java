package dev.plimsoll.script.cel;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelStandardFunctions;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A CEL expression over the variable {@code resource}, compiled once. Any number of threads may call it. */
public final class CelRule {
    private static final String VARIABLE = "resource";
    private static final int LONGEST_RULE = 16 << 10;
    private static final int MOST_NODES = 2000;
    private static final int MOST_COMPUTED_KEYS = 4;
    private static final int NODE_BYTES = 400;

    /** Built on first use: it is slow to build, and a native image must not do so at build time. */
    private static final Supplier<Cel> CEL = Suppliers.memoize(CelRule::environment);

    /** CEL gives a function nothing but its arguments. */
    private static final ThreadLocal<CallBudget> BUDGET = new ThreadLocal<>();

    private final CelRuntime.Program program;
    private final int nodes;

    private CelRule(CelRuntime.Program program, int nodes) {
        this.program = program;
        this.nodes = nodes;
    }

    /** The two standard functions that can take long on short input are replaced by ones that keep to the limits. */
    private static Cel environment() {
        return CelFactory.plannerCelBuilder()
                .setOptions(CelOptions.current()
                        .enableHeterogeneousNumericComparisons(true)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .setStandardFunctions(CelStandardFunctions.newBuilder()
                        .excludeFunctions(
                                CelStandardFunctions.StandardFunction.MATCHES,
                                CelStandardFunctions.StandardFunction.CONTAINS)
                        .build())
                .addFunctionBindings(
                        search("matches", CelRule::matches),
                        search("matches_string", CelRule::matches),
                        search("contains_string", (text, part) -> BUDGET.get().indexOf(text, part, 0) >= 0))
                .addVar(VARIABLE, SimpleType.DYN)
                .build();
    }

    private static CelFunctionBinding search(String overload, CelFunctionOverload.Binary<String, String> search) {
        return CelFunctionBinding.from(overload, String.class, String.class, search);
    }

    private static boolean matches(String text, String regex) {
        return TextSearch.matches(text, regex, BUDGET.get());
    }

    /** Throws a {@link ScriptException} if the syntax or the types are wrong, or the rule is too large. */
    public static CelRule compile(String rule) {
        if (Thread.currentThread().isInterrupted()) {
            throw ScriptException.limit(0, "interrupted");
        }
        requireAtMost(LONGEST_RULE, rule.length(), "characters");
        try {
            CelAbstractSyntaxTree parsed = CEL.get().parse(rule).getAst();
            List<CelExpr> nodes = CelNavigableAst.fromAst(parsed)
                    .getRoot()
                    .allNodes()
                    .map(CelNavigableExpr::expr)
                    .toList();
            // The type checker cannot be stopped. Its time is quadratic in the nodes, and each map with a computed key
            // can double the size of a type.
            requireAtMost(MOST_NODES, nodes.size(), "terms");
            requireAtMost(
                    MOST_COMPUTED_KEYS,
                    nodes.stream().filter(CelRule::hasComputedKey).count(),
                    "map literals with computed keys");
            return new CelRule(CEL.get().createProgram(CEL.get().check(parsed).getAst()), nodes.size());
        } catch (CelValidationException e) {
            CelIssue first = e.getErrors().get(0);
            throw ScriptException.error(first.getSourceLocation().getLine(), first.getMessage());
        } catch (CelEvaluationException e) {
            throw ScriptException.error(0, String.valueOf(e.getMessage()));
        }
    }

    private static boolean hasComputedKey(CelExpr node) {
        return node.getKind() == CelExpr.ExprKind.Kind.MAP
                && node.map().entries().stream()
                        .anyMatch(entry -> entry.key().getKind() != CelExpr.ExprKind.Kind.CONSTANT);
    }

    private static void requireAtMost(int limit, long count, String what) {
        if (count > limit) {
            throw ScriptException.limit(0, "the rule has " + count + " " + what + ", over the limit of " + limit);
        }
    }

    /** An estimate of the memory that the compiled rule takes. */
    public long bytes() {
        return (long) nodes * NODE_BYTES;
    }

    /** Throws a {@link ScriptException} if the rule fails, reaches a limit or gives anything but a boolean. */
    public boolean test(JsonNode resource, ScriptLimits limits) {
        try (CallBudget budget = new CallBudget(limits, () -> 0)) {
            if (run(resource, budget) instanceof Boolean answer) {
                return answer;
            }
            throw ScriptException.error(0, "the rule must give true or false");
        }
    }

    private Object run(JsonNode resource, CallBudget budget) {
        BUDGET.set(budget);
        try {
            Object result = program.trace(Map.of(VARIABLE, CelObject.view(resource, budget)), new CelMeter(budget));
            budget.rethrow();
            return result;
        } catch (CelEvaluationException | RuntimeException | StackOverflowError e) {
            budget.rethrow();
            boolean absent = e instanceof CelEvaluationException failure
                    && failure.getErrorCode() == CelErrorCode.ATTRIBUTE_NOT_FOUND;
            throw ScriptException.raised(
                    0, String.valueOf(e.getMessage()), absent ? "it read a field that is absent" : "it failed");
        } finally {
            BUDGET.remove();
        }
    }
}
