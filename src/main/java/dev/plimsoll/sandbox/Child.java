package dev.plimsoll.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.model.text.Durations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A child process that cannot outlive this one, even when this one is killed. Its output goes to a log file. */
public final class Child implements AutoCloseable {
    // The kernel closes the pipe on stdin when this process ends, however it ends. The shell then becomes the program,
    // so the process id and the exit code are the program's own.
    private static final String WATCHDOG = """
            exec 3<&0
            (trap '' INT HUP TERM; read -r _ <&3; kill -KILL $$) >/dev/null 2>&1 &
            exec "$@" </dev/null 3<&-
            """;

    private final String name;
    private final Process process;
    private final Path log;

    private Child(String name, Process process, Path log) {
        this.name = name;
        this.process = process;
        this.log = log;
    }

    public static Child start(String name, List<String> command, Path log) {
        return start(name, new ProcessBuilder(command), log);
    }

    /** Keeps the builder's environment and working folder. */
    public static Child start(String name, ProcessBuilder builder, Path log) {
        List<String> guarded = new ArrayList<>(List.of("/bin/sh", "-c", WATCHDOG, name));
        guarded.addAll(builder.command());
        try {
            builder.command(guarded)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
            return new Child(name, builder.start(), log);
        } catch (IOException e) {
            throw new SandboxException("cannot start " + name, e);
        }
    }

    public String name() {
        return name;
    }

    public long pid() {
        return process.pid();
    }

    public boolean alive() {
        return process.isAlive();
    }

    /** Throws, quoting the end of the log, if the process has ended. */
    public void requireAlive() {
        if (!alive()) {
            throw failure();
        }
    }

    /** Waits for a program that is meant to end, and gives its output. */
    public String output(Duration limit) {
        if (awaitExit(limit) != 0) {
            throw failure();
        }
        return log();
    }

    private SandboxException failure() {
        return new SandboxException(name + " ended with code " + process.exitValue() + ":\n" + tail(20));
    }

    /** The exit code. A process that overruns the limit is killed. */
    public int awaitExit(Duration limit) {
        if (!ended(limit)) {
            close();
            throw new SandboxException(name + " did not end within " + Durations.format(limit) + ":\n" + tail(20));
        }
        return process.exitValue();
    }

    private boolean ended(Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new SandboxException("stopped waiting for " + name, e);
        }
    }

    /** Sends SIGTERM. {@link Process#destroy} would also close the pipe, and so kill the process outright. */
    public void terminate() {
        process.toHandle().destroy();
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new SandboxException("cannot read " + log, e);
        }
    }

    public String tail(int count) {
        List<String> lines = log().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - count), lines.size()));
    }

    /** Kills the process and waits until it is gone. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
