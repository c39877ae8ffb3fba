package dev.plimsoll.runtime.loop;

import java.util.List;

/** Something that can hold the {@link Brake} on. Any bean of this type is asked. */
public interface BrakeCause {
    /** Opens its watches. It is called once for each controller that obeys the brake. */
    void start();

    /** Why it holds the brake now, in a constant sentence each; empty when it does not. No I/O. */
    List<String> brakeReasons();
}
