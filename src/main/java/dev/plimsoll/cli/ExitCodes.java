package dev.plimsoll.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.plimsoll.model.text.BadInputException;

/** How a command ends. */
public final class ExitCodes {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;

    private ExitCodes() {}

    /** Prints the error, with a stack trace only if it is a bug in Plimsoll, and gives its code. */
    public static int report(Exception error) {
        System.err.println("error: " + requireNonNullElse(error.getMessage(), error));
        if (error instanceof NullPointerException
                || error instanceof ClassCastException
                || error instanceof IndexOutOfBoundsException) {
            System.err.print(Throwables.getStackTraceAsString(error));
        }
        return error instanceof BadInputException ? BAD_INPUT : FAILED;
    }
}
