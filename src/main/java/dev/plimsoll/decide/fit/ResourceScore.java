package dev.plimsoll.decide.fit;

import dev.plimsoll.model.Size;

/** The two default scores of the scheduler that go by requests: NodeResourcesFit and NodeResourcesBalancedAllocation. */
public final class ResourceScore {
    private static final int BEST = 100;

    private ResourceScore() {}

    /** From 0 to 200, and -1 where the requests do not fit. {@code requested} is what the node's own pods ask for. */
    public static int of(Size pod, Size requested, Size allocatable) {
        long cpu = allocatable.cpuMillis() - requested.cpuMillis() - pod.cpuMillis();
        long memory = allocatable.memoryBytes() - requested.memoryBytes() - pod.memoryBytes();
        if ((cpu < 0 && pod.cpuMillis() > 0) || (memory < 0 && pod.memoryBytes() > 0)) {
            return -1;
        }
        double freeCpu = (double) Math.max(0, cpu) / Math.max(1, allocatable.cpuMillis());
        double freeMemory = (double) Math.max(0, memory) / Math.max(1, allocatable.memoryBytes());
        int leastAllocated = ((int) (BEST * freeCpu) + (int) (BEST * freeMemory)) / 2;
        int balanced = (int) (BEST * (1 - Math.abs(freeCpu - freeMemory) / 2));
        return leastAllocated + balanced;
    }
}
