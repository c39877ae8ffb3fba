package dev.plimsoll.simulate;

import static dev.plimsoll.model.ResourceName.CPU;

import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;

/** One workload's rows, from its first interval to its last. Amounts are for one pod, in cores and GiB. */
public final class WorkloadTrace {
    /** The numbers of one row, in the order in which they are kept. */
    public static final int REPLICAS = 0;

    public static final int CPU_REQUEST = 1;
    public static final int MEMORY_REQUEST = 2;
    public static final int CPU_USE = 3;
    public static final int MEMORY_USE = 4;
    public static final int COLUMNS = 5;

    private static final double MILLIS = 1000;
    private static final double GIBIBYTE = 1 << 30;

    private final String name;
    private final int first;
    private final float[] rows;

    /** It keeps {@code rows}, which has {@link #COLUMNS} numbers for each interval. NaN is not known, or not listed. */
    public WorkloadTrace(String name, int first, float[] rows) {
        this.name = name;
        this.first = first;
        this.rows = rows;
    }

    public String name() {
        return name;
    }

    public float at(int interval, int column) {
        int index = (interval - first) * COLUMNS + column;
        return interval < first || index >= rows.length ? Float.NaN : rows[index];
    }

    boolean listed(int interval) {
        return !Float.isNaN(at(interval, REPLICAS));
    }

    public int replicas(int interval) {
        return listed(interval) ? (int) at(interval, REPLICAS) : 0;
    }

    /** Memory is to the KiB, which keeps a float's error from making 128 pods of 1 GiB too many for 128 GiB. */
    public Size requests(int interval) {
        return new Size(
                Math.round(at(interval, CPU_REQUEST) * MILLIS),
                (long) (at(interval, MEMORY_REQUEST) * GIBIBYTE) & -1024L);
    }

    /** In millicores or bytes; NaN if it is not known. */
    double use(int interval, ResourceName resource) {
        return resource == CPU ? at(interval, CPU_USE) * MILLIS : at(interval, MEMORY_USE) * GIBIBYTE;
    }
}
