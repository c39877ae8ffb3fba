package dev.plimsoll.applyset.objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;

/** An annotation or label by which the author of a manifest tells a deployment tool never to delete the object. */
public record KeepMarker(String key, String value) {
    private static final String ARGO_CD = "argocd.argoproj.io/sync-options";
    private static final List<KeepMarker> KNOWN = List.of(
            new KeepMarker("helm.sh/resource-policy", "keep"),
            new KeepMarker(ARGO_CD, "Prune=false"),
            new KeepMarker(ARGO_CD, "Prune=confirm"),
            new KeepMarker(ARGO_CD, "Delete=false"),
            new KeepMarker(ARGO_CD, "Delete=confirm"),
            new KeepMarker("kustomize.toolkit.fluxcd.io/prune", "disabled"),
            new KeepMarker("kustomize.toolkit.fluxcd.io/reconcile", "disabled"),
            new KeepMarker("kapp.k14s.io/delete-strategy", "orphan"),
            new KeepMarker("cli-utils.sigs.k8s.io/on-remove", "keep"));
    private static final Splitter COMMAS = Splitter.on(',').trimResults();

    public static Optional<KeepMarker> on(JsonNode object) {
        return KNOWN.stream()
                .filter(marker ->
                        marker.isIn(object.at("/metadata/annotations")) || marker.isIn(object.at("/metadata/labels")))
                .findFirst();
    }

    private boolean isIn(JsonNode map) {
        return COMMAS.splitToStream(map.path(key).asText()).anyMatch(value::equalsIgnoreCase);
    }

    public String reason() {
        return "it is marked " + key + ": " + value;
    }
}
