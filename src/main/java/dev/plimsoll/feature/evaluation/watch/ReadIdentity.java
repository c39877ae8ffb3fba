package dev.plimsoll.feature.evaluation.watch;

import com.google.common.base.Suppliers;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.SelfReview;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whom policies list objects as. Plimsoll's own service account holds every feature's rights, its Secrets among them, so
 * policies act as another account, which holds only what was granted to evaluation.
 */
@Singleton
final class ReadIdentity {
    private static final Pattern SERVICE_ACCOUNT = Pattern.compile("system:serviceaccount:([^:]+):.+");

    private final Api api;
    private final Supplier<Api> shared;

    ReadIdentity(Api api, Settings settings, EvaluationOptions options) {
        this.api = api;
        // Sveltos's role is for evaluation and nothing else.
        shared = Suppliers.memoize(() -> options.agent()
                ? api
                : account(SelfReview.username(api), settings.namespace(), settings.writes())
                        .map(api::impersonating)
                        .orElse(api));
    }

    /** Empty for a person, or for some other tool's account in a dry run: those read with the rights that they have. */
    static Optional<String> account(String username, String ownNamespace, boolean writes) {
        Matcher account = SERVICE_ACCOUNT.matcher(username);
        return account.matches() && (writes || account.group(1).equals(ownNamespace))
                ? Optional.of("system:serviceaccount:" + account.group(1) + ":plimsoll-evaluation")
                : Optional.empty();
    }

    /** For a tenant's account, or with an empty name for all other policies. It may ask the API server. */
    Api connection(String tenant) {
        return tenant.isEmpty() ? shared.get() : api.impersonating(tenant);
    }
}
