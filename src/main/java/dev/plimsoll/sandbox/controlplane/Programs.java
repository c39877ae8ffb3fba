package dev.plimsoll.sandbox.controlplane;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.SandboxException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;

/** Finds programs on PATH, else in the user's cache, where it installs them once. */
public final class Programs {
    private static final List<String> CONDA_CLIENTS = List.of("micromamba", "mamba", "conda");
    private static final Duration INSTALL_LIMIT = Duration.ofMinutes(20);

    private final List<Path> searchPath;
    private final Path cache;
    private final Releases releases;
    private final Consumer<String> progress;

    Programs(List<Path> searchPath, Path cache, Releases releases, Consumer<String> progress) {
        this.searchPath = searchPath;
        this.cache = cache;
        this.releases = releases;
        this.progress = progress;
    }

    /** By this process's environment, with progress on stderr. */
    public static Programs ofUser() {
        Map<String, String> environment = System.getenv();
        List<Path> searchPath = Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(environment.getOrDefault("PATH", ""))
                .map(Path::of)
                .toList();
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        Path root = caches.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(caches);
        return new Programs(
                searchPath,
                root.resolve("plimsoll"),
                Releases.of(environment, System.err::println),
                System.err::println);
    }

    /** The absolute path of the program. */
    public Path get(Program program) {
        Path fromConda = cache.resolve("conda").resolve(program.condaSpec().replace('=', '-'));
        Path fromRelease = cache.resolve("releases").resolve(Releases.folder(program));
        List<Path> folders = new ArrayList<>(searchPath);
        folders.addAll(List.of(fromConda.resolve("bin"), fromRelease.resolve("bin")));
        return find(program.name(), folders)
                .or(() -> {
                    CONDA_CLIENTS.stream()
                            .flatMap(client -> find(client, searchPath).stream())
                            .findFirst()
                            .ifPresentOrElse(
                                    client -> install(fromConda, prefix -> conda(client, program, prefix)),
                                    () -> install(fromRelease, prefix -> releases.download(program, prefix)));
                    return find(program.name(), folders);
                })
                .orElseThrow(() -> new SandboxException(
                        program.name() + " is missing after its installation; remove " + cache + " and try again"));
    }

    private static Optional<Path> find(String name, List<Path> folders) {
        return folders.stream()
                .map(folder -> folder.resolve(name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** Fills a folder aside and then renames it, so that nobody finds half an installation. */
    private void install(Path target, Consumer<Path> fill) {
        try {
            Files.createDirectories(requireNonNull(target.getParent()));
            Path staging = Files.createTempDirectory(cache, "staging-");
            try {
                Path prefix = staging.resolve("prefix");
                fill.accept(prefix);
                Files.move(prefix, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                PathUtils.deleteDirectory(staging);
            }
        } catch (IOException e) {
            boolean anotherProcessWasFirst = Files.isDirectory(target);
            if (!anotherProcessWasFirst) {
                throw new SandboxException("cannot install into " + target, e);
            }
        }
    }

    private void conda(Path client, Program program, Path prefix) {
        String name = String.valueOf(client.getFileName());
        progress.accept("Installing " + program.condaSpec() + " from conda-forge with " + name + " into " + cache);
        List<String> command = List.of(
                client.toString(),
                "create",
                "--yes",
                "--prefix",
                prefix.toString(),
                "--override-channels",
                "--channel",
                "conda-forge",
                program.condaSpec());
        Child.start(name, command, prefix.resolveSibling("log")).output(INSTALL_LIMIT);
    }
}
