package dev.plimsoll.runtime.loop;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** Ready once the caches have loaded. Losing the lease or the API server later does not stop a replica answering. */
@Readiness
@ApplicationScoped
class ControllerReadiness implements HealthCheck {
    private final Controllers controllers;

    ControllerReadiness(Controllers controllers) {
        this.controllers = controllers;
    }

    @Override
    public HealthCheckResponse call() {
        Map<String, String> waiting = controllers.waitingFor();
        HealthCheckResponseBuilder response =
                HealthCheckResponse.named("controllers").status(waiting.isEmpty());
        waiting.forEach(response::withData);
        return response.build();
    }
}
