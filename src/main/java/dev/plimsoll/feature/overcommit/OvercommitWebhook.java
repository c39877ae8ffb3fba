package dev.plimsoll.feature.overcommit;

import dev.plimsoll.admission.Webhook;
import dev.plimsoll.runtime.config.Settings;

/** A webhook that is served while overcommit is on. */
interface OvercommitWebhook extends Webhook {
    @Override
    default boolean enabled(Settings settings) {
        return settings.enabled(OvercommitFeature.NAME);
    }
}
