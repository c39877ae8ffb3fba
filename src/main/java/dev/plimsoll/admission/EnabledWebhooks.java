package dev.plimsoll.admission;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedMap;
import dev.plimsoll.cluster.Settings;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Supplier;

/** The webhooks of the features that are turned on, by name. */
@Singleton
final class EnabledWebhooks {
    private final Supplier<Map<String, Webhook>> byName;

    EnabledWebhooks(Instance<Webhook> beans, Settings settings) {
        byName = Suppliers.memoize(() -> beans.stream()
                .filter(webhook -> !settings.stateless() && webhook.enabled(settings))
                .collect(ImmutableSortedMap.toImmutableSortedMap(
                        Comparator.naturalOrder(),
                        webhook -> webhook.registration().name(),
                        webhook -> webhook)));
    }

    Map<String, Webhook> all() {
        return byName.get();
    }
}
