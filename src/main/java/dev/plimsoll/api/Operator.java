package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** How a rule compares a reading with its target. */
@RegisterForReflection
public enum Operator {
    @JsonProperty("Equals")
    EQUALS("=", 0),
    @JsonProperty("LessThan")
    LESS_THAN("<", -1),
    @JsonProperty("GreaterThan")
    GREATER_THAN(">", 1);

    private final String symbol;
    private final int sign;

    Operator(String symbol, int sign) {
        this.symbol = symbol;
        this.sign = sign;
    }

    public String symbol() {
        return symbol;
    }

    /** Whether it accepts this result of comparing a value with another. */
    public boolean accepts(int comparison) {
        return Integer.signum(comparison) == sign;
    }
}
