package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import org.jboss.logmanager.ExtLogRecord;
import org.junit.jupiter.api.Test;

class PrintableLogTest {
    private static final String FORGED = "x\r\nINFO took the lease\u001b[2J\u2028 $1 100%";

    @Test
    void neitherAParameterNorAnExceptionStartsALine() {
        ExtLogRecord entry = new ExtLogRecord(Level.WARNING, "failed: %s", ExtLogRecord.FormatStyle.PRINTF, "test");
        entry.setParameters(new Object[] {FORGED});
        entry.setThrown(new IllegalStateException("outer", new IllegalArgumentException(FORGED)));

        new PrintableLog().isLoggable(entry);

        assertThat(entry.getMessage())
                .startsWith("failed: x\\r\\nINFO took the lease\\u001b[2J\\u2028 $1 100%\n")
                .contains("IllegalArgumentException: x\\r\\nINFO")
                .doesNotContain("\u001b");
        assertThat(entry.getMessage().lines().skip(1)).allMatch(line -> line.startsWith("\t"));
    }
}
