package dev.plimsoll.script.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import dev.plimsoll.script.CallBudget;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** Keeps one run of a rule within its budget, by hearing of every value that it computes. What it makes counts until it ends. */
record CelMeter(CallBudget budget) implements CelEvaluationListener {
    private static final int ITEM_BYTES = 16;
    private static final Set<String> MAKERS = Set.of("_+_", "string", "bytes");

    @Override
    public void callback(CelExpr expression, Object value) {
        // One comparison of large values takes as long as many steps.
        budget.checkTime();
        if (makesItsValue(expression)) {
            reserveWrittenOut(value);
        }
    }

    private static boolean makesItsValue(CelExpr expression) {
        return switch (expression.getKind()) {
            case LIST, MAP -> true;
            case CALL -> MAKERS.contains(expression.call().function()) && !addsInPlace(expression.call());
            default -> false;
        };
    }

    /** The macros map and filter add a list literal, which has been counted, to their accumulator. */
    private static boolean addsInPlace(CelExpr.CelCall call) {
        CelExpr left = call.args().get(0);
        return left.getKind() == CelExpr.ExprKind.Kind.IDENT
                && left.ident().name().startsWith("@");
    }

    /**
     * A part counts each time that it appears. A few lists that share their items can stand for an enormous value,
     * which {@code ==} and {@code in} would walk with no way to stop them.
     */
    private void reserveWrittenOut(Object value) {
        budget.reserve(ITEM_BYTES);
        if (value instanceof Collection<?> items) {
            items.forEach(this::reserveWrittenOut);
        } else if (value instanceof Map<?, ?> members) {
            members.forEach((key, member) -> {
                reserveWrittenOut(key);
                reserveWrittenOut(member);
            });
        } else if (value instanceof String text) {
            budget.reserve(text.length());
        } else if (value instanceof CelByteString bytes) {
            budget.reserve(bytes.size());
        }
    }
}
