package dev.plimsoll.console.access;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.http.BodyReader;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Reads bodies ahead of the REST methods, where each slow caller would hold a thread and any number of them the heap. */
@Singleton
public final class ApiBodies {
    private static final String BODY = ApiBodies.class.getName();

    void register(@Observes Router router, ConsoleOptions options) {
        BodyReader bodies = new BodyReader(options.maxBody(), Duration.ofSeconds(10), "--max-api-body");
        // An idle connection may keep its last request, and must not keep the body with it.
        router.post("/api/v1/*")
                .handler(context -> bodies.read(context, body -> {
                    context.put(BODY, body).addEndHandler(ended -> context.remove(BODY));
                    context.next();
                }));
    }

    /** The body of a POST. */
    public static byte[] of(RoutingContext context) {
        byte[] body = context.get(BODY);
        if (body == null) {
            throw new BadInputException("the path must start with /api/v1/");
        }
        return body;
    }
}
