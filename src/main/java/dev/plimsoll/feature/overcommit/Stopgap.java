package dev.plimsoll.feature.overcommit;

import dev.plimsoll.model.PodInfo;

final class Stopgap {
    private Stopgap() {}

    static long exclusive(PodInfo pod) {
        long cpu = pod.requests().cpuMillis();
        return pod.shape().guaranteed() && cpu % 1000 == 0 ? cpu : 0;
    }

    static boolean rejected(PodInfo pod) {
        return pod.phase().equals("Failed") && !pod.nodeName().isEmpty();
    }
}
