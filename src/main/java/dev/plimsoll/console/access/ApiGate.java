package dev.plimsoll.console.access;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Response;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Stands before every REST method, however its path was spelled, and words every refusal. */
class ApiGate {
    private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+) *");

    private final ConsoleOptions options;
    private final CallerCheck reviews;

    ApiGate(ConsoleOptions options, CallerCheck reviews) {
        this.options = options;
        this.reviews = reviews;
    }

    /** Runs on the method's own worker thread, before the body is parsed. */
    @ServerRequestFilter
    public void admit(ContainerRequestContext request) {
        if (options.authenticates()) {
            Matcher bearer = BEARER.matcher(requireNonNullElse(request.getHeaderString("Authorization"), ""));
            if (!bearer.matches()) {
                throw new RefusedCall(401, "send a Kubernetes token as Authorization: Bearer TOKEN");
            }
            reviews.require(bearer.group(1), request.getMethod().equals("POST") ? Right.WHAT_IF : Right.READ);
        }
    }

    @ServerExceptionMapper
    public Response refused(RefusedCall refusal) {
        return Response.status(refusal.status())
                .type(Api.JSON)
                .header("WWW-Authenticate", refusal.status() == 401 ? "Bearer realm=\"plimsoll\"" : null)
                .entity(new ErrorBody(String.valueOf(refusal.getMessage())))
                .build();
    }

    @ServerExceptionMapper
    public Response badInput(BadInputException error) {
        return refused(new RefusedCall(400, String.valueOf(error.getMessage())));
    }
}
