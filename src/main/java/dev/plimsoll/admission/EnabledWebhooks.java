package dev.plimsoll.admission;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedMap;
import dev.plimsoll.runtime.config.Settings;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The webhooks of the features that are turned on, by name. */
@Singleton
public final class EnabledWebhooks {
    private final Supplier<Map<String, Webhook>> byName;
    private final Supplier<Map<String, String>> namesByOpenRoute;

    EnabledWebhooks(Instance<Webhook> beans, Settings settings) {
        byName = Suppliers.memoize(() -> beans.stream()
                .filter(webhook -> !settings.stateless() && webhook.enabled(settings))
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(),
                        webhook -> webhook.registration().name(),
                        webhook -> webhook)));
        namesByOpenRoute = Suppliers.memoize(() -> all().values().stream()
                .map(Webhook::registration)
                .filter(Registration::failsClosed)
                .collect(Collectors.toMap(Registration::openRoute, Registration::name)));
    }

    /** The name of the webhook that fails closed at that route, and so needs no secret there. */
    Optional<String> atOpenRoute(String route) {
        return Optional.ofNullable(namesByOpenRoute.get().get(route));
    }

    public Map<String, Webhook> all() {
        return byName.get();
    }
}
