package dev.plimsoll.admission;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.BoundedJson;
import java.io.IOException;

/**
 * The request of an AdmissionReview. On a route with no secret anyone can send one, so it is no proof of cluster state.
 * Absent texts are empty, and absent objects are null or missing nodes.
 *
 * @param name empty for each pod of a deletecollection
 * @param dryRun also true for an Eviction that asks for one only in its own options, as {@code kubectl drain} does
 */
public record Review(
        String uid,
        String operation,
        String subresource,
        String namespace,
        String name,
        boolean dryRun,
        JsonNode object,
        JsonNode oldObject,
        JsonNode options) {
    static final String API_VERSION = "admission.k8s.io/v1";
    static final String KIND = "AdmissionReview";

    /** A large node is some 3,000 tokens, and etcd stores no object of 2 MiB. */
    private static final ObjectMapper MAPPER =
            new ObjectMapper(BoundedJson.factory(200_000, 2 << 20).build());

    /** Throws a {@link BadInputException} unless the body is a v1 AdmissionReview with a request. */
    public static Review parse(byte[] body) {
        JsonNode review;
        try {
            review = MAPPER.readTree(body);
        } catch (JsonProcessingException e) {
            throw new BadInputException("the body " + BoundedJson.problem(e), e);
        } catch (IOException e) {
            throw new BadInputException("the body is not valid JSON: " + e.getMessage(), e);
        }
        if (!review.path("apiVersion").asText().equals(API_VERSION)
                || !review.path("kind").asText().equals(KIND)) {
            throw new BadInputException("the body is not an " + KIND + " of " + API_VERSION);
        }
        JsonNode request = review.path("request");
        if (request.path("uid").asText("").isEmpty()) {
            throw new BadInputException("request.uid is missing");
        }
        String subresource = request.path("subResource").asText("");
        return new Review(
                request.path("uid").asText(),
                request.path("operation").asText(""),
                subresource,
                request.path("namespace").asText(""),
                request.path("name").asText(""),
                request.path("dryRun").asBoolean()
                        || (subresource.equals("eviction")
                                && !request.at("/object/deleteOptions/dryRun").isEmpty()),
                request.path("object"),
                request.path("oldObject"),
                request.path("options"));
    }
}
