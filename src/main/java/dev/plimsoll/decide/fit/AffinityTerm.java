package dev.plimsoll.decide.fit;

import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.meta.LabelSelector;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A required term of pod affinity or anti-affinity. The API server has put its {@code matchLabelKeys} in the selector. */
record AffinityTerm(
        LabelSelector pods,
        List<String> namespaces,
        @Nullable LabelSelector namespaceSelector,
        String topologyKey) {
    /** The one label of a namespace that is known without reading it. */
    private static final String NAME_LABEL = "kubernetes.io/metadata.name";

    static List<AffinityTerm> attracting(PodShape pod) {
        Affinity affinity = pod.affinity();
        return affinity == null || affinity.getPodAffinity() == null
                ? List.of()
                : of(affinity.getPodAffinity().getRequiredDuringSchedulingIgnoredDuringExecution());
    }

    static List<AffinityTerm> repelling(PodShape pod) {
        Affinity affinity = pod.affinity();
        return affinity == null || affinity.getPodAntiAffinity() == null
                ? List.of()
                : of(affinity.getPodAntiAffinity().getRequiredDuringSchedulingIgnoredDuringExecution());
    }

    private static List<AffinityTerm> of(List<PodAffinityTerm> terms) {
        return terms.stream()
                .map(term -> new AffinityTerm(
                        LabelSelector.of(term.getLabelSelector()),
                        term.getNamespaces(),
                        term.getNamespaceSelector() == null ? null : LabelSelector.of(term.getNamespaceSelector()),
                        term.getTopologyKey()))
                .toList();
    }

    /** Whether the term looks at pods in that namespace. Empty if that depends on the namespace's labels. */
    Optional<Boolean> covers(String namespace, String ownersNamespace) {
        if (namespaces.contains(namespace)) {
            return Optional.of(true);
        } else if (namespaceSelector == null) {
            return Optional.of(namespaces.isEmpty() && namespace.equals(ownersNamespace));
        }
        return namespaceSelector.requirements().stream()
                        .allMatch(each -> each.key().equals(NAME_LABEL))
                ? Optional.of(namespaceSelector.matches(Map.of(NAME_LABEL, namespace)))
                : Optional.empty();
    }
}
