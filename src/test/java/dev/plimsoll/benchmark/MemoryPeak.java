package dev.plimsoll.benchmark;

import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.sandbox.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/** The most anonymous memory that a process has held, sampled twenty times a second. Linux only. */
final class MemoryPeak implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("memory"));
    private final LongAccumulator kibibytes = new LongAccumulator(Math::max, 0);
    private final LongAccumulator cpuMillis = new LongAccumulator(Math::max, 0);

    MemoryPeak(long pid) {
        var unusedCpu = timer.scheduleWithFixedDelay(
                () -> ProcessHandle.of(pid)
                        .flatMap(process -> process.info().totalCpuDuration())
                        .ifPresent(time -> cpuMillis.accumulate(time.toMillis())),
                0,
                50,
                TimeUnit.MILLISECONDS);
        Path status = Path.of("/proc", String.valueOf(pid), "status");
        var unused = timer.scheduleWithFixedDelay(
                () -> Scratch.read(status)
                        .lines()
                        .filter(line -> line.startsWith("RssAnon:"))
                        .forEach(line -> kibibytes.accumulate(Long.parseLong(line.replaceAll("\\D", "")))),
                0,
                50,
                TimeUnit.MILLISECONDS);
    }

    /** What it had used when it was last seen alive. */
    Duration cpuTime() {
        return Duration.ofMillis(cpuMillis.get());
    }

    long mebibytes() {
        return kibibytes.get() / 1024;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
