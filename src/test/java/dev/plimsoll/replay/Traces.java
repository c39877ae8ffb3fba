package dev.plimsoll.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.model.ResourceName;
import java.io.ByteArrayInputStream;

/** Made-up traces, with a sample every five minutes. */
final class Traces {
    static final String HEADER = "workload,minute,cpu_percent,memory_percent\n";

    interface Use {
        double percent(int workload, int sample);
    }

    private Traces() {}

    static String csv(int workloads, int samples, Use cpu) {
        StringBuilder csv = new StringBuilder(HEADER);
        for (int workload = 0; workload < workloads; workload++) {
            for (int sample = 0; sample < samples; sample++) {
                csv.append("w" + workload + "," + 5 * sample + "," + cpu.percent(workload, sample) + ",50\n");
            }
        }
        return csv.toString();
    }

    static Trace read(String csv) {
        return read(csv.getBytes(UTF_8));
    }

    static Trace read(byte[] file) {
        return TraceReader.read(new ByteArrayInputStream(file), "t.csv", ResourceName.CPU);
    }
}
