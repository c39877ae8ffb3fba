package dev.plimsoll.model;

/** How far a metric is expected to rise for pods that its reading does not show yet. */
public record PodEffect(Basis basis, double perPod) {
    public static final PodEffect NONE = each(0);
    public static final PodEffect CPU_REQUESTS = new PodEffect(Basis.CPU, 0);
    public static final PodEffect MEMORY_REQUESTS = new PodEffect(Basis.MEMORY, 0);

    public enum Basis {
        COUNT,
        CPU,
        MEMORY
    }

    public static PodEffect each(double perPod) {
        return new PodEffect(Basis.COUNT, perPod);
    }

    /** Whether the metric is a percentage of the node's real size. */
    public boolean percentage() {
        return basis != Basis.COUNT;
    }

    /** The rise for some pods with these requests in all, on a node of that real size. */
    public double rise(int pods, Size requests, Size real) {
        return switch (basis) {
            case COUNT -> pods * perPod;
            case CPU -> percent(requests.cpuMillis(), real.cpuMillis());
            case MEMORY -> percent(requests.memoryBytes(), real.memoryBytes());
        };
    }

    private static double percent(long part, long whole) {
        return whole <= 0 ? 0 : 100.0 * part / whole;
    }
}
