package dev.plimsoll.cli;

import com.google.common.base.Throwables;
import dev.plimsoll.model.text.Printable;
import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import org.jboss.logmanager.ExtLogRecord;

/** No text in a message or an exception can start a line of the log, or steer the terminal that shows it. */
@LoggingFilter(name = "printable")
public final class PrintableLog implements Filter {
    @Override
    @SuppressWarnings("deprecation") // The formatter that replaces getFormattedMessage runs after the filters.
    public boolean isLoggable(LogRecord record) {
        if (record instanceof ExtLogRecord entry) {
            StringBuilder text = new StringBuilder(Printable.of(String.valueOf(entry.getFormattedMessage())));
            if (entry.getThrown() != null) {
                for (Throwable cause : Throwables.getCausalChain(entry.getThrown())) {
                    text.append("\n\tcaused by ").append(Printable.of(cause.toString()));
                    for (StackTraceElement frame : cause.getStackTrace()) {
                        text.append("\n\t\tat ").append(frame);
                    }
                }
            }
            entry.setThrown(null);
            entry.setMessage(text.toString(), ExtLogRecord.FormatStyle.NO_FORMAT);
        }
        return true;
    }
}
