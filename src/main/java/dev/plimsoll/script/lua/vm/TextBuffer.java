package dev.plimsoll.script.lua.vm;

import dev.plimsoll.script.CallBudget;

/** A string under construction in a library call, which counts against the memory limit as it grows. */
public final class TextBuffer {
    private final StringBuilder text = new StringBuilder();
    private final CallBudget budget;

    public TextBuffer(CallBudget budget) {
        this.budget = budget;
    }

    public TextBuffer add(String piece) {
        return add(piece, 0, piece.length());
    }

    public TextBuffer add(String source, int from, int to) {
        // Once for the builder and once for the string that is made of it.
        budget.reserve(2L * (to - from));
        text.append(source, from, to);
        return this;
    }

    public String text() {
        return text.toString();
    }

    public static String repeat(CallBudget budget, String piece, int times) {
        budget.reserve((long) piece.length() * Math.max(0, times));
        return piece.repeat(Math.max(0, times));
    }
}
