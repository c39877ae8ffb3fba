package dev.plimsoll.applyset.verbs;

import com.google.common.collect.Comparators;
import dev.plimsoll.runtime.kube.ApiException;

/** Tells a webhook that gave no answer from one that denied a request. */
public final class DeadWebhook {
    private DeadWebhook() {}

    public static boolean caused(ApiException error) {
        return String.valueOf(error.getMessage()).contains("failed calling webhook") || failedConversion(error);
    }

    public static boolean failedConversion(ApiException error) {
        return String.valueOf(error.getMessage()).contains("conversion webhook for");
    }

    /** Repeats a write for a moment, as the server goes on calling a webhook just after it is removed or mended. */
    public static void retrying(Client client, Runnable write) {
        client.retry(Comparators.min(Client.CACHE_LAG, client.patience()))
                .whileFailing(
                        () -> {
                            write.run();
                            return true;
                        },
                        failure -> failure instanceof PlanException e
                                && e.refusal().filter(DeadWebhook::caused).isPresent());
    }
}
