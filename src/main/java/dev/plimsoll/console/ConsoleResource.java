package dev.plimsoll.console;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.console.access.ApiBodies;
import dev.plimsoll.console.access.ErrorBody;
import dev.plimsoll.console.access.RefusedCall;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.NodePage;
import dev.plimsoll.explanation.Overview;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.PolicySummary;
import dev.plimsoll.explanation.RecentDecision;
import dev.plimsoll.explanation.WhatIf;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.enums.SecuritySchemeType;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.security.SecurityRequirement;
import org.eclipse.microprofile.openapi.annotations.security.SecurityScheme;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1}. {@code ApiGate} has admitted the caller by the time a method runs. */
@Path("/api/v1")
@Produces(Api.JSON)
@Tag(name = "console")
@SecurityScheme(
        securitySchemeName = "kubernetes",
        type = SecuritySchemeType.HTTP,
        scheme = "bearer",
        description = "A token of the cluster whose user has the ClusterRole plimsoll-viewer.")
@SecurityRequirement(name = "kubernetes")
@APIResponse(
        responseCode = "default",
        description =
                "400 bad input, 401 no or a wrong token, 403 no right, 404 no such object, 409 the feature is off, 413 too large, 429 busy, 503 not ready.",
        content = @Content(mediaType = Api.JSON, schema = @Schema(implementation = ErrorBody.class)))
public class ConsoleResource {
    private static final String YAML = "application/yaml";
    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(10);

    private final Overviews overviews;
    private final Explanations explanations;
    private final WhatIfs whatIfs;
    private final ConsoleWatches watches;

    /** A parsed body takes many times its size, and the heap is small. */
    private final Semaphore whatIfTurn = new Semaphore(1, true);

    ConsoleResource(Overviews overviews, Explanations explanations, WhatIfs whatIfs, ConsoleWatches watches) {
        this.overviews = overviews;
        this.explanations = explanations;
        this.whatIfs = whatIfs;
        this.watches = watches;
    }

    @GET
    @Path("overview")
    @Operation(operationId = "getOverview", summary = "Totals, the brake, and pods that are pending or draining")
    @APIResponse(responseCode = "200", description = "The overview.")
    public Overview overview() {
        return overviews.of(watches.awaitSnapshot(ConsoleWatches.USAGE));
    }

    @GET
    @Path("nodes")
    @Operation(operationId = "listNodes", summary = "Each node's real and advertised size, requests and use")
    @APIResponse(responseCode = "200", description = "A page of nodes.")
    public NodePage nodes(
            @Parameter(description = "Part of a node's name, or a NodeOvercommitConfig's whole name.")
                    @QueryParam("search")
                    @Nullable
                    String search,
            @Parameter(schema = @Schema(enumeration = {"name", "risk", "cpu", "memory", "ratio"}))
                    @QueryParam("sort")
                    @DefaultValue("name")
                    String sort,
            @Parameter(schema = @Schema(type = SchemaType.INTEGER, minimum = "0")) @QueryParam("offset") @Nullable
                    String offset,
            @Parameter(description = "All by default.", schema = @Schema(type = SchemaType.INTEGER, minimum = "0"))
                    @QueryParam("limit")
                    @Nullable
                    String limit) {
        return NodePage.of(
                overviews.nodes(watches.awaitSnapshot(ConsoleWatches.USAGE)),
                requireNonNullElse(search, ""),
                sort,
                count("offset", offset, 0),
                count("limit", limit, Integer.MAX_VALUE));
    }

    @GET
    @Path("nodes/{name}")
    @Operation(operationId = "explainNode", summary = "What was decided for a node, and why")
    @APIResponse(responseCode = "200", description = "The explanation.")
    public NodeExplanation node(@PathParam("name") String name) {
        return explanations.node(name);
    }

    @GET
    @Path("pods/{namespace}/{name}")
    @Operation(
            operationId = "explainPod",
            summary = "Each node's verdict on a pod, and whether the pod may be removed now")
    @APIResponse(responseCode = "200", description = "The explanation.")
    public PodExplanation pod(@PathParam("namespace") String namespace, @PathParam("name") String name) {
        return explanations.pod(ResourceType.POD.named(namespace, name));
    }

    @GET
    @Path("policies")
    @Operation(operationId = "listPolicies", summary = "Policies and health checks, with their state")
    @APIResponse(responseCode = "200", description = "By kind, then name.")
    public List<PolicySummary> policies() {
        return explanations.policies();
    }

    @GET
    @Path("decisions")
    @Operation(operationId = "listDecisions", summary = "What Plimsoll did recently")
    @APIResponse(responseCode = "200", description = "The newest first.")
    public List<RecentDecision> decisions(
            @Parameter(description = "100 by default.", schema = @Schema(type = SchemaType.INTEGER, minimum = "0"))
                    @QueryParam("limit")
                    @Nullable
                    String limit) {
        return watches.awaitDecisions(decision -> true, count("limit", limit, 100));
    }

    @POST
    @Path("what-if")
    @Consumes({Api.JSON, YAML})
    @Operation(
            operationId = "whatIf",
            summary = "What applying a TASPolicy or NodeOvercommitConfig would do; writes nothing")
    @APIResponse(responseCode = "200", description = "The plan that it would cause.")
    @RequestBody(
            description = "One manifest.",
            required = true,
            content = {
                @Content(mediaType = Api.JSON, schema = @Schema(type = SchemaType.OBJECT)),
                @Content(mediaType = YAML, schema = @Schema(type = SchemaType.OBJECT))
            })
    public WhatIf whatIf(@Context RoutingContext call) {
        byte[] bytes = ApiBodies.of(call);
        if (!Uninterruptibles.tryAcquireUninterruptibly(whatIfTurn, WAIT_FOR_TURN)) {
            throw new RefusedCall(429, "other what-ifs are running; try again");
        }
        try {
            return whatIfs.of(Manifests.OF_CALLERS.read(new ByteArrayInputStream(bytes), "the body"));
        } finally {
            whatIfTurn.release();
        }
    }

    /** JAX-RS would answer a parameter that is no number with a bare 404. */
    private static int count(String parameter, @Nullable String text, int absent) {
        Integer count = text == null ? Integer.valueOf(absent) : Ints.tryParse(text);
        if (count == null || count < 0) {
            throw new BadInputException(parameter + ": must be a whole number, 0 or more");
        }
        return count;
    }
}
