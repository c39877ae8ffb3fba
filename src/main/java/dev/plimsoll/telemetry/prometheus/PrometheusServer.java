package dev.plimsoll.telemetry.prometheus;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.runtime.kube.Api;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where a Prometheus-compatible API is, and how to call it. Making one throws a {@link BadInputException} whose message
 * starts with the part that is wrong, and never quotes a value.
 *
 * @param url with the path prefix, if there is one
 * @param parameters added to the URL of every call
 */
public record PrometheusServer(
        String url, Map<String, String> headers, Map<String, String> parameters, PrometheusCredentials credentials) {
    private static final int MOST_ENTRIES = 32;

    /** Tokens with many claims reach half of it. */
    private static final int LONGEST_VALUE = 16 * 1024;

    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]{1,128}");

    /** They frame the call, or would make its reply unreadable. */
    private static final Set<String> OWN_HEADERS = Set.of(
            "accept-encoding",
            "connection",
            "content-length",
            "content-type",
            "expect",
            "transfer-encoding",
            "upgrade");

    private static final Set<String> OWN_PARAMETERS = Set.of("query", "time", "start", "end", "step");

    public PrometheusServer {
        require(usable(url), "url: must be an http or https URL with no credentials, query or fragment");
        checkHeaders(headers);
        checkHeaders(credentials.headers());
        require(parameters.size() <= MOST_ENTRIES, "parameters: the limit is " + MOST_ENTRIES);
        parameters.forEach((name, value) -> {
            require(name.matches("[\\w.\\[\\]-]{1,128}"), "parameters: a name is not a word such as dedup");
            require(!OWN_PARAMETERS.contains(name), "parameters: " + name + " is set by Plimsoll");
            require(
                    value != null && value.length() <= LONGEST_VALUE,
                    "parameters: " + name + " must have a value of at most " + LONGEST_VALUE + " characters");
        });
        require(
                credentials.certificatePem().isEmpty() == credentials.keyPem().isEmpty(),
                "client certificate: needs both the certificate and its key");
    }

    public static PrometheusServer at(String url) {
        return new PrometheusServer(url, Map.of(), Map.of(), PrometheusCredentials.NONE);
    }

    static PrometheusServer of(MetricSource.Prometheus spec, PrometheusCredentials credentials) {
        return new PrometheusServer(
                requireNonNullElse(spec.url(), ""),
                requireNonNullElse(spec.headers(), Map.of()),
                requireNonNullElse(spec.parameters(), Map.of()),
                credentials);
    }

    private static boolean usable(String text) {
        try {
            URI url = new URI(text);
            return text.matches("https?://[^/@]+(/.*)?") && url.getRawQuery() == null && url.getRawFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static void checkHeaders(Map<String, String> headers) {
        require(headers.size() <= MOST_ENTRIES, "headers: the limit is " + MOST_ENTRIES);
        headers.forEach((name, value) -> {
            require(HEADER_NAME.matcher(name).matches(), "headers: a name is not a word such as X-Scope-OrgID");
            require(!OWN_HEADERS.contains(Ascii.toLowerCase(name)), "headers: " + name + " is set by Plimsoll");
            require(
                    value != null
                            && value.length() <= LONGEST_VALUE
                            && CharMatcher.inRange(' ', '~').matchesAllOf(value),
                    "headers: " + name + " must be one line of at most " + LONGEST_VALUE + " ASCII characters");
        });
    }

    String endpoint(String name) {
        Map<String, String> encoded = new HashMap<>();
        parameters.forEach((key, value) -> encoded.put(URLEncoder.encode(key, UTF_8), value));
        return url.replaceFirst("/+$", "") + "/api/v1/" + name + Api.query(encoded);
    }

    /** A header may hold a key. */
    @Override
    public String toString() {
        return url;
    }
}
