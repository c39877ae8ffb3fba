package dev.plimsoll.decisions;

/** Hears of every decision; any bean of this type is found. It is called on the deciding thread, so it must not block. */
public interface DecisionListener {
    void decided(DecisionRecord decision);
}
