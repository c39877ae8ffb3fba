package dev.plimsoll.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.simulate.Trace;
import dev.plimsoll.simulate.WorkloadTrace;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;

/** Small traces, with a row every five minutes. */
final class Traces {
    static final String HEADER = TraceReader.HEADER + "\n";

    interface Row {
        /** All that follows the minute. */
        String at(int workload, int interval);
    }

    private Traces() {}

    static String csv(int workloads, int intervals, Row row) {
        StringBuilder csv = new StringBuilder(HEADER);
        for (int workload = 0; workload < workloads; workload++) {
            for (int interval = 0; interval < intervals; interval++) {
                String values = row.at(workload, interval);
                csv.append(values.isEmpty() ? "" : "w" + workload + "," + 5 * interval + "," + values + "\n");
            }
        }
        return csv.toString();
    }

    static Trace read(String csv) {
        return read(csv.getBytes(UTF_8));
    }

    static Trace read(byte[] file) {
        return TraceReader.read(new ByteArrayInputStream(file), "t.csv");
    }

    /** Every number of the trace, in order. */
    static List<Float> cells(Trace trace) {
        List<Float> cells = new ArrayList<>();
        for (WorkloadTrace workload : trace.workloads()) {
            for (int cell = 0; cell < trace.intervals() * WorkloadTrace.COLUMNS; cell++) {
                cells.add(workload.at(cell / WorkloadTrace.COLUMNS, cell % WorkloadTrace.COLUMNS));
            }
        }
        return cells;
    }
}
