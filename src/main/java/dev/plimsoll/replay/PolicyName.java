package dev.plimsoll.replay;

import com.google.common.base.Ascii;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.simulate.SimulatedPolicy;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The policies that a replay compares. */
public enum PolicyName {
    REQUESTS,
    RIGHT_SIZED,
    KATALYST,
    PLIMSOLL_OVERCOMMIT,
    PLIMSOLL;

    /** Throws a {@link BadInputException} that lists the names. */
    public static PolicyName parse(String text) {
        return Arrays.stream(values())
                .filter(name -> name.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "--policy: \"" + Printable.of(text) + "\" is not one of " + Arrays.toString(values())));
    }

    SimulatedPolicy create(Inflation inflation, Duration step, Duration lag) {
        return switch (this) {
            case REQUESTS -> new Consolidated(cluster -> List.of());
            case RIGHT_SIZED -> new Consolidated(new RightSizedPolicy());
            case KATALYST -> new Consolidated(new KatalystPolicy(inflation));
            case PLIMSOLL_OVERCOMMIT -> new Consolidated(new OvercommitPolicy(inflation, step, lag));
            case PLIMSOLL -> new DefaultPackingPolicy();
        };
    }

    @Override
    public String toString() {
        return Ascii.toLowerCase(name()).replace('_', '-');
    }
}
