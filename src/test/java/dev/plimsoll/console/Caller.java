package dev.plimsoll.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.WhatIf;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Replica;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Calls {@code /api/v1} with a token, or with none if it is empty. */
record Caller(Replica plimsoll, String token) {
    HttpResponse<String> get(String path) {
        return plimsoll.send(request(path));
    }

    HttpResponse<String> post(String yaml) {
        return plimsoll.send(request("what-if")
                .header("Content-Type", "application/yaml")
                .POST(HttpRequest.BodyPublishers.ofString(yaml)));
    }

    <T> T read(String path, Class<T> type) {
        return parse(get(path), type);
    }

    NodeExplanation node(String name) {
        return read("nodes/" + name, NodeExplanation.class);
    }

    PodExplanation pod(String name) {
        return read("pods/default/" + name, PodExplanation.class);
    }

    WhatIf whatIf(String yaml) {
        return parse(post(yaml), WhatIf.class);
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(plimsoll.uri("/api/v1/" + path));
        return token.isEmpty() ? request : request.header("Authorization", "Bearer " + token);
    }

    static <T> T parse(HttpResponse<String> response, Class<T> type) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        try {
            return Json.MAPPER.readValue(response.body(), type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
