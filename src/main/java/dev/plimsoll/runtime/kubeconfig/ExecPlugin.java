package dev.plimsoll.runtime.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kubeconfig.Credential.ClientCertificate;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs a kubeconfig's credential plugin. Its stderr is the user's, so that they see its notices and prompts. */
final class ExecPlugin {
    private static final String V1 = "client.authentication.k8s.io/v1";
    private static final String V1BETA1 = V1 + "beta1";
    private static final String KIND = "ExecCredential";
    private static final int LONGEST_OUTPUT = 1 << 20;

    private final KubeconfigEntry exec;
    private final ProcessBuilder process;

    ExecPlugin(KubeconfigEntry exec, KubeconfigEntry cluster) {
        this.exec = exec;
        exec.require(exec.has("command"), "command", "is missing");
        exec.require(
                Set.of(V1, V1BETA1).contains(exec.text("apiVersion")),
                "apiVersion",
                "must be " + V1 + " or " + V1BETA1);
        String command = exec.text("command");
        List<String> words = new ArrayList<>(exec.texts("args"));
        words.add(
                0,
                command.contains(File.separator)
                        ? exec.folder().resolve(command).toString()
                        : command);
        boolean interactive = interactive();
        process = new ProcessBuilder(words)
                .redirectError(Redirect.INHERIT)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
        for (KubeconfigEntry variable : exec.items("env")) {
            variable.require(variable.text("name").matches("[^=]+"), "name", "must be a variable's name");
            process.environment().put(variable.text("name"), variable.text("value"));
        }
        ObjectNode info = Json.object().put("kind", KIND).put("apiVersion", exec.text("apiVersion"));
        ObjectNode spec = info.putObject("spec");
        if (exec.flag("provideClusterInfo")) {
            spec.set("cluster", describe(cluster));
        }
        spec.put("interactive", interactive);
        process.environment().put("KUBERNETES_EXEC_INFO", info.toString());
    }

    private boolean interactive() {
        String mode = exec.text("interactiveMode");
        exec.require(
                Set.of("Never", "IfAvailable", "Always").contains(mode)
                        || (mode.isEmpty() && exec.text("apiVersion").equals(V1BETA1)),
                "interactiveMode",
                "must be Never, IfAvailable or Always");
        boolean terminal = stdinIsATerminal();
        exec.require(terminal || !mode.equals("Always"), "interactiveMode", "is Always, but stdin is not a terminal");
        return terminal && !mode.equals("Never");
    }

    /** The JDK's console is absent as soon as stdout is piped, as in {@code plan | less}. */
    private static boolean stdinIsATerminal() {
        try {
            return new File("/proc/self/fd/0").getCanonicalPath().matches("/dev/(pts/|tty).*") || hasConsole();
        } catch (IOException e) {
            return false;
        }
    }

    private static ObjectNode describe(KubeconfigEntry cluster) {
        ObjectNode described = Json.object();
        for (String field :
                List.of("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression")) {
            JsonNode value = cluster.fields().path(field);
            if (value.isBoolean() ? value.asBoolean() : cluster.has(field)) {
                described.set(field, value);
            }
        }
        cluster.fileOrData("certificate-authority").ifPresent(pem -> described.put("certificate-authority-data", pem));
        described.putNull("config");
        cluster.items("extensions").stream()
                .filter(extension -> extension.text("name").equals("client.authentication.k8s.io/exec"))
                .forEach(extension -> described.set("config", extension.fields().get("extension")));
        return described;
    }

    /** Any failure is an {@link ApiException}: a command ends with it, and a controller tries again. */
    Credential run() {
        Process running;
        try {
            running = process.start();
        } catch (IOException e) {
            throw failure(
                    ("cannot be run: it is not installed, or not executable\n" + exec.text("installHint")).strip());
        }
        try {
            running.getOutputStream().close();
            byte[] output = running.getInputStream().readNBytes(LONGEST_OUTPUT);
            if (output.length == LONGEST_OUTPUT) {
                throw failure("printed more than " + LONGEST_OUTPUT + " bytes");
            }
            if (running.waitFor() != 0) {
                throw failure("failed with exit code " + running.exitValue());
            }
            return credential(new String(output, UTF_8));
        } catch (IOException e) {
            throw failure("could not be read: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        } catch (BadInputException e) {
            throw failure("gave no usable credential: " + e.getMessage());
        } finally {
            running.destroy();
        }
    }

    private Credential credential(String output) {
        KubeconfigEntry reply = new KubeconfigEntry("", Kubeconfig.parse(output, "its output"), exec.folder());
        reply.require(reply.text("kind").equals(KIND), "kind", "must be " + KIND);
        String version = exec.text("apiVersion");
        reply.require(reply.text("apiVersion").equals(version), "apiVersion", "must be " + version);
        KubeconfigEntry status = reply.part("status");
        boolean certificate = status.has("clientCertificateData") || status.has("clientKeyData");
        status.require(certificate || status.has("token"), "token", "is missing, and so is a certificate");
        return new Credential(
                status.has("token") ? Credentials.bearer(status.text("token"), status, "token") : "",
                certificate
                        ? ClientCertificate.of(
                                status.text("clientCertificateData").getBytes(UTF_8),
                                status.name("clientCertificateData"),
                                status.text("clientKeyData").getBytes(UTF_8),
                                status.name("clientKeyData"))
                        : null,
                expiry(status));
    }

    private static Instant expiry(KubeconfigEntry status) {
        try {
            return status.has("expirationTimestamp")
                    ? OffsetDateTime.parse(status.text("expirationTimestamp")).toInstant()
                    : Instant.MAX;
        } catch (DateTimeParseException e) {
            throw status.problem("expirationTimestamp", "is not an RFC 3339 time");
        }
    }

    private ApiException failure(String what) {
        return new ApiException(exec.name("command") + ": " + exec.text("command") + " " + what, null);
    }

    // Only JDK 22 to 24 give a console without a terminal, and the plugin then reads the end of its input.
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasConsole() {
        return System.console() != null;
    }
}
