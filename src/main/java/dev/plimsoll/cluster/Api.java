package dev.plimsoll.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Blocking JSON calls to one API server; never call them on an event loop. Every failure is an {@link ApiException}.
 * Change the cluster through {@code plan}, not through {@link #send}.
 */
public class Api implements AutoCloseable {
    public static final String JSON = "application/json";
    public static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int THROTTLED_ATTEMPTS = 4;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]++|\\\\.)*+)\"");

    private final KubernetesClient client;
    private final RequestConfig requests;
    private final HttpClient http;
    private final String server;
    private final Consumer<String> warnings;

    public Api(KubernetesClient client) {
        this(client, client.getConfiguration().getRequestConfig());
    }

    // A derived client's getConfiguration() is still the original's, so its request settings are passed along.
    private Api(KubernetesClient client, RequestConfig requests) {
        this.client = client;
        this.requests = requests;
        // fabric8 would repeat a denied eviction, or a write whose sender has lost the lease meanwhile.
        this.http = client.newClient(
                        requestConfig().withRequestRetryBackoffLimit(0).build())
                .getHttpClient();
        this.server = client.getMasterUrl().toString().replaceFirst("/$", "");
        this.warnings = warning -> {};
    }

    private Api(Api same, Consumer<String> warnings) {
        this.client = same.client;
        this.requests = same.requests;
        this.http = same.http;
        this.server = same.server;
        this.warnings = warnings;
    }

    /** The same connection, passing on the text of each warning that the server sends. Do not close the result. */
    public Api reportingWarnings(Consumer<String> listener) {
        return new Api(this, listener);
    }

    private RequestConfigBuilder requestConfig() {
        return new RequestConfigBuilder(requests);
    }

    /** For watches and port forwarding. */
    public KubernetesClient client() {
        return client;
    }

    /** The same connection acting as another user. Do not close the result. */
    public Api impersonating(String user) {
        RequestConfig asUser = requestConfig()
                .withImpersonateUsername(user)
                .withImpersonateGroups()
                .withImpersonateExtras(Map.of())
                .build();
        return new Api(client.newClient(asUser).adapt(KubernetesClient.class), asUser);
    }

    public ObjectNode get(String path) {
        return retryThrottled(() -> get(path, TIMEOUT));
    }

    /** One attempt. */
    public ObjectNode get(String path, Duration timeout) {
        return send("GET", path, JSON, null, timeout);
    }

    /**
     * One attempt, bound as it is read: the tree of a long list would be many times the size of what is wanted from it.
     */
    public <T> T get(String path, Class<T> type, Duration timeout) {
        HttpResponse<byte[]> response = exchange("GET", path, JSON, null, timeout);
        try {
            if (response.isSuccessful()) {
                return Optional.ofNullable(Json.MAPPER.readValue(bodyOf(response), type))
                        .orElseThrow(() -> refusal(response));
            }
        } catch (IOException e) {
            throw new ApiException("the reply to " + path + " is not what that path serves", e);
        }
        throw refusal(response);
    }

    public Optional<ObjectNode> find(ObjectRef ref) {
        return find(ref.path());
    }

    /** Empty on 404, which may also mean that the kind is not served: {@link Discovery} tells the two apart. */
    public Optional<ObjectNode> find(String path) {
        try {
            return Optional.of(get(path));
        } catch (ApiException e) {
            if (e.notFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** An empty namespace or selector means all. A kind that is not served is a 404. */
    public List<ObjectNode> list(ResourceType type, String namespace, String labelSelector) {
        List<ObjectNode> objects = new ArrayList<>();
        forEach(
                type,
                namespace,
                labelSelector.isEmpty() ? Map.of() : Map.of("labelSelector", labelSelector),
                objects::add);
        return objects;
    }

    /** Lists page by page, so that a large cluster is never in memory whole. */
    public void forEach(
            ResourceType type, String namespace, Map<String, String> parameters, Consumer<ObjectNode> action) {
        Map<String, String> query = new TreeMap<>(parameters);
        query.put("limit", "500");
        while (true) {
            ObjectNode page = get(type.path(namespace) + query(query));
            // Items of built-in kinds carry no type of their own.
            page.path("items")
                    .forEach(item -> action.accept(((ObjectNode) item)
                            .put("apiVersion", type.apiVersion())
                            .put("kind", type.kind())));
            String next = page.at("/metadata/continue").asText();
            if (next.isEmpty()) {
                return;
            }
            query.put("continue", next);
        }
    }

    /** The watch events of one object after a resourceVersion, as far as the server remembers them. Takes a second. */
    public List<JsonNode> eventsSince(ObjectRef ref, String resourceVersion) {
        String path = ref.type().path(ref.namespace())
                + query(Map.of(
                        "watch",
                        "true",
                        "fieldSelector",
                        "metadata.name=" + ref.name(),
                        "resourceVersion",
                        resourceVersion,
                        "timeoutSeconds",
                        "1"));
        HttpResponse<byte[]> response = exchange("GET", path, JSON, null, TIMEOUT);
        if (!response.isSuccessful()) {
            throw refusal(response);
        }
        try {
            return Json.MAPPER
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(bodyOf(response))
                    .readAll();
        } catch (IOException e) {
            throw new ApiException("the reply to " + path + " is not what that path serves", e);
        }
    }

    /** Whether this connection's user may do that. An empty namespace asks about all of them. */
    public boolean may(String verb, ResourceType type, String subresource, String namespace) {
        ObjectNode review =
                Json.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", "SelfSubjectAccessReview");
        review.putObject("spec")
                .putObject("resourceAttributes")
                .put("verb", verb)
                .put("group", type.group())
                .put("resource", type.plural())
                .put("subresource", subresource)
                .put("namespace", namespace);
        return retryThrottled(() ->
                        send("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", JSON, review, TIMEOUT))
                .at("/status/allowed")
                .asBoolean();
    }

    /** One attempt. The path starts with a slash and may end in a {@link #query}. */
    public ObjectNode send(String method, String path, String contentType, @Nullable JsonNode body, Duration timeout) {
        HttpResponse<byte[]> response = exchange(method, path, contentType, body, timeout);
        if (!response.isSuccessful()) {
            throw refusal(response);
        }
        return parse(bodyOf(response)).orElseThrow(() -> refusal(response));
    }

    private HttpResponse<byte[]> exchange(
            String method, String path, String contentType, @Nullable JsonNode body, Duration timeout) {
        HttpRequest.Builder request = http.newHttpRequestBuilder()
                .uri(server + path)
                .header("Accept", JSON)
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (body != null) {
            request.method(method, contentType, body.toString());
        } else if (!method.equals("GET")) {
            request.method(method, contentType, "");
        }
        CompletableFuture<HttpResponse<byte[]>> reply = http.sendAsync(request.build(), byte[].class);
        try {
            HttpResponse<byte[]> response = reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            response.headers("Warning").stream()
                    .flatMap(header -> WARNING.matcher(header).results())
                    .forEach(warning -> warnings.accept(warning.group(1).replaceAll("\\\\(.)", "$1")));
            return response;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            reply.cancel(true);
            throw new ApiException("interrupted while calling " + server, e);
        } catch (ExecutionException | TimeoutException e) {
            reply.cancel(true);
            Throwable cause = Throwables.getRootCause(e);
            String why = cause instanceof TimeoutException
                    ? " within " + Durations.format(timeout)
                    : ": " + cause.getMessage();
            throw new ApiException("no answer from " + server + why, e);
        }
    }

    private static byte[] bodyOf(HttpResponse<byte[]> response) {
        return requireNonNullElse(response.body(), new byte[0]);
    }

    private static ApiException refusal(HttpResponse<byte[]> response) {
        byte[] bytes = bodyOf(response);
        ObjectNode status = parse(bytes).orElseGet(Json::object);
        String text = new String(bytes, 0, Math.min(bytes.length, 200), UTF_8).strip();
        Long wait = Longs.tryParse(requireNonNullElse(response.header("Retry-After"), ""));
        return new ApiException(
                response.code(),
                status.path("message").asText("HTTP " + response.code() + ": " + text),
                status,
                Duration.ofSeconds(requireNonNullElse(wait, 0L)));
    }

    private static Optional<ObjectNode> parse(byte[] bytes) {
        try {
            return Json.MAPPER.readTree(bytes) instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (IOException notJson) {
            return Optional.empty();
        }
    }

    /** Repeats a call a few times while the server answers 429, waiting as long as it asks. */
    public static <T> T retryThrottled(Supplier<T> call) {
        for (int attempt = 1; ; attempt++) {
            try {
                return call.get();
            } catch (ApiException e) {
                if (e.code() != 429
                        || attempt == THROTTLED_ATTEMPTS
                        || e.retryAfter().compareTo(LONGEST_WAIT) > 0) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(e.retryAfter().isZero() ? Duration.ofSeconds(1) : e.retryAfter());
            }
        }
    }

    /** Users' text as one path segment. */
    public static String segment(String text) {
        return UrlEscapers.urlPathSegmentEscaper().escape(text);
    }

    /** {@code ?a=b&c=d}, encoded; empty for no parameters. */
    public static String query(Map<String, String> parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        new TreeMap<>(parameters).forEach((key, value) -> query.add(key + "=" + URLEncoder.encode(value, UTF_8)));
        return query.toString();
    }

    @Override
    public void close() {
        client.close();
    }
}
