package dev.plimsoll.runtime.kubeconfig;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.io.CharStreams;
import com.google.common.net.HostAndPort;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Finds and merges kubeconfig files and picks a context. Of two entries with one name, the first file's wins whole. */
public final class Kubeconfig {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    private final Map<String, String> environment;
    private final Map<String, KubeconfigEntry> entries = new HashMap<>();
    private String currentContext = "";

    private Kubeconfig(Map<String, String> environment) {
        this.environment = environment;
    }

    /** With no file: those in {@code $KUBECONFIG}, else {@code ~/.kube/config}, then the pod's service account. */
    public static Connection connect(@Nullable Path file, @Nullable String context, Map<String, String> environment) {
        Kubeconfig merged = new Kubeconfig(environment);
        (file == null ? merged.usualFiles() : List.of(file)).forEach(merged::add);
        if (context == null
                && merged.currentContext.isEmpty()
                && file == null
                && environment.containsKey("KUBERNETES_SERVICE_HOST")) {
            return merged.inCluster();
        }
        return merged.connect(context == null ? merged.currentContext : context);
    }

    public static Connection connect(String text, Map<String, String> environment) {
        Kubeconfig only = new Kubeconfig(environment);
        only.add(text, "the kubeconfig", Path.of("").toAbsolutePath());
        return only.connect(only.currentContext);
    }

    private List<Path> usualFiles() {
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        String listed = environment.getOrDefault("KUBECONFIG", "");
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(
                        listed.isEmpty() ? Path.of(home, ".kube", "config").toString() : listed)
                .map(Path::of)
                .filter(Files::exists)
                .toList();
    }

    private void add(Path file) {
        try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
            add(
                    CharStreams.toString(reader),
                    "the kubeconfig " + file,
                    file.toAbsolutePath().resolveSibling(""));
        } catch (IOException e) {
            throw new BadInputException("cannot read the kubeconfig " + file, e);
        }
    }

    private void add(String text, String source, Path folder) {
        KubeconfigEntry root = new KubeconfigEntry(source + ": ", parse(text, source), folder);
        root.require(Set.of("", "Config").contains(root.text("kind")), "kind", "must be Config");
        root.require(Set.of("", "v1").contains(root.text("apiVersion")), "apiVersion", "must be v1");
        if (currentContext.isEmpty()) {
            currentContext = root.text("current-context");
        }
        Set<String> inThisFile = new HashSet<>();
        for (String kind : List.of("cluster", "user", "context")) {
            for (KubeconfigEntry item : root.items(kind + "s")) {
                String key = key(kind, item.text("name"));
                root.require(inThisFile.add(key), key, "is defined twice");
                entries.putIfAbsent(
                        key,
                        new KubeconfigEntry(
                                source + ": " + key + ": ", item.part(kind).fields(), folder));
            }
        }
    }

    static JsonNode parse(String text, String source) {
        try {
            // JSON is YAML, but for tabs between its values.
            JsonNode root =
                    YamlText.parse(text.stripLeading().startsWith("{") ? text.replace('\t', ' ') : text, source);
            if (!root.isArray() && (!root.isValueNode() || root.isNull())) {
                return root;
            }
        } catch (BadInputException quotesTheFile) {
            // Its message may hold a credential.
        }
        throw new BadInputException(source + " is not valid YAML or JSON");
    }

    private Connection connect(String contextName) {
        if (contextName.isEmpty()) {
            throw new BadInputException(
                    "no cluster to talk to: pass --kubeconfig, with a current context or --context");
        }
        KubeconfigEntry context = entry("context", contextName);
        String user = context.text("user");
        return new Connection(
                entry("cluster", context.text("cluster")),
                user.isEmpty() ? new KubeconfigEntry("", Json.object(), context.folder()) : entry("user", user),
                context.has("namespace") ? context.text("namespace") : "default",
                environment);
    }

    private KubeconfigEntry entry(String kind, String name) {
        KubeconfigEntry entry = entries.get(key(kind, name));
        if (entry == null) {
            throw new BadInputException("the kubeconfig has no " + kind + " named \"" + name + "\"");
        }
        return entry;
    }

    private static String key(String kind, String name) {
        return kind + " \"" + name + "\"";
    }

    /** The two variables that move the service account's files are those of every fabric8 program. */
    private Connection inCluster() {
        HostAndPort address = HostAndPort.fromParts(
                environment.getOrDefault("KUBERNETES_SERVICE_HOST", ""),
                Integer.parseInt(environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443")));
        ObjectNode fields = Json.object()
                .put("server", "https://" + address)
                .put("certificate-authority", environment.getOrDefault("KUBERNETES_CERTS_CA_FILE", "ca.crt"))
                .put("tokenFile", environment.getOrDefault("KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", "token"));
        KubeconfigEntry account = new KubeconfigEntry("the pod's service account: ", fields, SERVICE_ACCOUNT);
        return new Connection(account, account, podNamespace(), environment);
    }

    private String podNamespace() {
        try {
            return environment.getOrDefault(
                    "POD_NAMESPACE",
                    Files.readString(SERVICE_ACCOUNT.resolve("namespace")).strip());
        } catch (IOException notMounted) {
            return environment.getOrDefault("POD_NAMESPACE", "default");
        }
    }
}
