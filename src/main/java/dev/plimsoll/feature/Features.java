package dev.plimsoll.feature;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.collect.Sets;
import dev.plimsoll.runtime.config.Service;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Every feature, and those of them that are on, both in the order of registration. */
public record Features(List<Feature> all, List<Feature> enabled) {
    public Features {
        enabled = all.stream().filter(enabled::contains).toList();
    }

    public <F extends Feature> F get(Class<F> type) {
        return all.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
    }

    public Set<String> enabledNames() {
        return enabled.stream().map(Feature::name).collect(toUnmodifiableSet());
    }

    public Set<Service> needed() {
        return enabled.stream().flatMap(feature -> feature.needs().stream()).collect(toUnmodifiableSet());
    }

    /** The files of {@code kubernetes/base/rbac} that only features that are off need. */
    public Set<String> unneededRights() {
        return Sets.difference(rights(all), rights(enabled));
    }

    private static Set<String> rights(List<Feature> features) {
        return features.stream()
                .flatMap(feature -> Stream.concat(
                        feature.rights().stream(),
                        feature.needs().stream().flatMap(service -> service.rights().stream())))
                .collect(toUnmodifiableSet());
    }
}
