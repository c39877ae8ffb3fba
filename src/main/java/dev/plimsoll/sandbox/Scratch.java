package dev.plimsoll.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Private temporary folders. */
public final class Scratch {
    // The pause lets the children, which are killed at the same moment, stop writing.
    private static final String JANITOR = "trap '' INT HUP TERM; read -r _; sleep 1; rm -rf -- \"$1\"";

    private Scratch() {}

    /** A new folder that is removed when this process ends, however it ends. */
    public static Path create() {
        try {
            Path folder = Files.createTempDirectory("plimsoll-");
            new ProcessBuilder("/bin/sh", "-c", JANITOR, "janitor", folder.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return folder;
        } catch (IOException e) {
            throw new SandboxException("cannot make a temporary folder", e);
        }
    }

    public static Path write(Path file, String text) {
        try {
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new SandboxException("cannot write " + file, e);
        }
    }

    public static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new SandboxException("cannot read " + file, e);
        }
    }
}
