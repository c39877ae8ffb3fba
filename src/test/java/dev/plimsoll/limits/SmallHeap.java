package dev.plimsoll.limits;

import dev.plimsoll.testing.Cli;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs the jar or the binary with a third of the heap that the manifests give it. */
final class SmallHeap {
    static final int MIB = 1 << 20;

    private SmallHeap() {}

    static Cli plimsoll(String... arguments) {
        List<String> words = new ArrayList<>(Cli.launcher(Cli.executable(), "-Xmx128m"));
        words.addAll(List.of(arguments));
        return Cli.command(words);
    }

    /** Ten levels of ten aliases each. */
    static String aliasBomb() {
        return "apiVersion: v1\nkind: ConfigMap\na0: &a0 {k: {}}\n"
                + IntStream.range(1, 11)
                        .mapToObj(i -> "a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(10)))
                        .collect(Collectors.joining());
    }
}
