package dev.plimsoll.console.client;

/** The running Plimsoll could not be asked, or would not answer. */
public final class ConsoleException extends RuntimeException {
    ConsoleException(String message) {
        super(ExplanationText.printable(message));
    }
}
