package dev.plimsoll.runtime.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;

/** Asks the API server who a connection's user is, which neither a token nor a kubeconfig need say. */
public final class SelfReview {
    private SelfReview() {}

    public static String username(Api api) {
        ObjectNode review =
                Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "SelfSubjectReview");
        return Api.retryThrottled(() -> api.send(
                        "POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", Api.JSON, review, Api.TIMEOUT))
                .at("/status/userInfo/username")
                .asText();
    }
}
