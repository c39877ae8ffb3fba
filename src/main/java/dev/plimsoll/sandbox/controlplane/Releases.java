package dev.plimsoll.sandbox.controlplane;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.SandboxException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Downloads Kubernetes' and etcd's own builds, and checks each against its published SHA-256.
 *
 * @param platform as Go names it: {@code linux/amd64}
 */
public record Releases(String kubernetesUrl, String etcdUrl, String platform, Consumer<String> progress) {
    public static final String KUBERNETES = "v1.34.3";
    static final String ETCD = "v3.6.5";

    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final int MEBIBYTE = 1 << 20;
    private static final int PROGRESS_STEP = 20 * MEBIBYTE;

    static Releases of(Map<String, String> environment, Consumer<String> progress) {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor = System.getProperty("os.arch").replace("aarch64", "arm64");
        return new Releases(
                environment.getOrDefault("PLIMSOLL_KUBERNETES_MIRROR", "https://dl.k8s.io/release"),
                environment.getOrDefault("PLIMSOLL_ETCD_MIRROR", "https://github.com/etcd-io/etcd/releases/download"),
                system + "/" + processor,
                progress);
    }

    static String folder(Program program) {
        return program.name() + "-" + (program.equals(Program.ETCD) ? ETCD : KUBERNETES);
    }

    /** Puts the program into {@code prefix/bin}, and works in the folder above {@code prefix}. */
    void download(Program program, Path prefix) {
        boolean released = program.equals(Program.ETCD) || program.condaSpec().startsWith("kubernetes-");
        if (!released || !platform.startsWith("linux/")) {
            throw new SandboxException("there is no download of " + program.name() + " for " + platform
                    + "; put it on PATH, or install micromamba");
        }
        try {
            Path bin = Files.createDirectories(prefix.resolve("bin"));
            Path file = bin.resolve(program.name());
            if (program.equals(Program.ETCD)) {
                etcd(bin, prefix.resolveSibling("etcd.tar.gz"));
            } else {
                String url = "%s/%s/bin/%s/%s".formatted(kubernetesUrl, KUBERNETES, platform, program.name());
                fetch(url, text(url + ".sha256").strip(), file);
            }
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException e) {
            throw new SandboxException("cannot download " + program.name(), e);
        }
    }

    private void etcd(Path bin, Path archive) throws IOException {
        String release = etcdUrl + "/" + ETCD + "/";
        String name = "etcd-" + ETCD + "-" + platform.replace('/', '-');
        String checksum = text(release + "SHA256SUMS")
                .lines()
                .filter(line -> line.endsWith(name + ".tar.gz"))
                .map(line -> line.replaceFirst("\\s.*", ""))
                .findFirst()
                .orElseThrow(() -> new IOException(release + "SHA256SUMS does not list " + name + ".tar.gz"));
        fetch(release + name + ".tar.gz", checksum, archive);
        List<String> unpack = List.of(
                "tar", "-xzf", archive.toString(), "-C", bin.toString(), "--strip-components=1", name + "/etcd");
        Child.start("tar", unpack, archive.resolveSibling("log")).output(TIMEOUT);
    }

    private void fetch(String url, String checksum, Path file) throws IOException {
        progress.accept("Downloading " + url);
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), open(url));
                OutputStream out = Files.newOutputStream(file)) {
            long total = 0;
            long step;
            do {
                step = ByteStreams.limit(in, PROGRESS_STEP).transferTo(out);
                total += step;
                progress.accept("  " + total / MEBIBYTE + " MiB");
            } while (step == PROGRESS_STEP);
            String actual = in.hash().toString();
            if (!actual.equalsIgnoreCase(checksum)) {
                throw new IOException(url + " does not match its published checksum: its SHA-256 is " + actual);
            }
        }
    }

    private static String text(String url) throws IOException {
        try (InputStream in = open(url)) {
            return new String(in.readNBytes(MEBIBYTE), UTF_8);
        }
    }

    /** URLConnection, unlike HttpClient, also gives up on a body that stalls. */
    private static InputStream open(String url) throws IOException {
        URLConnection connection = URI.create(url).toURL().openConnection();
        connection.setConnectTimeout((int) TIMEOUT.toMillis());
        connection.setReadTimeout((int) TIMEOUT.toMillis());
        try {
            return connection.getInputStream();
        } catch (FileNotFoundException e) {
            throw new IOException(url + " was not found", e);
        } catch (UnknownHostException e) {
            throw new IOException("the host of " + url + " is unknown", e);
        }
    }
}
