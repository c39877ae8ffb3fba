package dev.plimsoll.runtime.loop;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Liveness;

/** Fails on what a restart cures. An API server that is away or refuses is not that. */
@Liveness
@ApplicationScoped
class ControllerLiveness implements HealthCheck {
    private final Controllers controllers;

    ControllerLiveness(Controllers controllers) {
        this.controllers = controllers;
    }

    @Override
    public HealthCheckResponse call() {
        Map<String, String> dead = controllers.dead();
        HealthCheckResponseBuilder response = HealthCheckResponse.named("loops").status(dead.isEmpty());
        dead.forEach(response::withData);
        return response.build();
    }
}
