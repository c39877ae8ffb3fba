package dev.plimsoll.feature.evaluation.agent;

import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.runtime.http.Replies;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** The agent's probe paths. Its metrics have a port of their own, so this one must not give them away. */
@Singleton
final class AgentRoutes {
    void register(@Observes Router router, EvaluationOptions options) {
        if (!options.agent()) {
            return;
        }
        router.get("/healthz").handler(context -> context.reroute("/q/health/live"));
        router.get("/readyz").handler(context -> context.reroute("/q/health/ready"));
    }

    void hideMetrics(@Observes Filters filters, EvaluationOptions options) {
        if (options.agent()) {
            filters.register(
                    context -> {
                        if (context.normalizedPath().startsWith("/q/metrics")) {
                            Replies.error(context, 404, "metrics are at /metrics on --diagnostics-address");
                        } else {
                            context.next();
                        }
                    },
                    1);
        }
    }
}
