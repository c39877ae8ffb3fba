package dev.plimsoll.applyset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.prune.Removal;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.applyset.verbs.Querier;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Queriers, ensurers and destroyers, composed and run with no cluster. */
class CompositionTest {
    private final List<String> trace = new ArrayList<>();
    private final Client client = new Client(null, this::write, Duration.ZERO, false, change -> {});

    private Outcome write(Step step) {
        trace.add(step.verb() + " " + step.target().name());
        return step.target().name().equals("refused")
                ? new Outcome(step, Outcome.Result.FAILED, Json.object(), refusal())
                : new Outcome(step, Outcome.Result.DONE, Json.object(), null);
    }

    private static ApiException refusal() {
        return new ApiException(403, "forbidden", Json.object(), Duration.ZERO);
    }

    private static SetObject resource(String name) {
        ObjectRef ref = ResourceType.CONFIG_MAP.named("ns", name);
        return new SetObject(ref, ref.skeleton());
    }

    private Querier creating(String name) {
        return (api, queried) -> {
            trace.add("query " + name);
            SetObject resource = resource(name);
            Plan plan = Plan.of(new Step.Create(resource.ref(), resource.body(), ""));
            return new Change(resource.ref(), Change.Action.CREATE, true, "", List.of(), "", plan);
        };
    }

    private static Destroyer removing(String name) {
        return new Removal(resource(name), false, "");
    }

    private static Ensurer query(Querier... parts) {
        return Querier.all(List.of(parts)).query(null, new Queried());
    }

    @Test
    void allQueriesComeBeforeAnyWriteHoweverTheyNest() {
        Ensurer plan = query(creating("a"), Querier.all(List.of((api, queried) -> removing("b"), creating("c"))));

        assertThat(plan.plan().steps())
                .map(Step::describe)
                .containsExactly("create ConfigMap ns/a", "delete ConfigMap ns/b", "create ConfigMap ns/c");
        assertThat(trace).containsExactly("query a", "query c");
        plan.ensure(client);
        assertThat(trace).containsExactly("query a", "query c", "create a", "delete b", "create c");
    }

    @Test
    void aLaterQueryUsesWhatAnEarlierOneFound() {
        ObjectRef beta = new ResourceType("example.com", "v1beta1", "Pool", "pools", true).named("ns", "a");
        ObjectRef stable = new ResourceType("example.com", "v1", "Pool", "pools", true).named("ns", "a");
        Querier publisher = (api, queried) -> {
            queried.publish(beta, "found");
            return Ensurer.all(List.of());
        };
        Querier reader = (api, queried) ->
                creating(queried.find(stable, String.class).orElse("absent")).query(api, queried);

        assertThat(query(reader, publisher, reader).applied())
                .map(ObjectRef::name)
                .containsExactly("absent", "found");
    }

    @Test
    void theFirstErrorStopsAQueryAndKeepsItsCause() {
        Querier failing = (api, queried) -> {
            throw refusal();
        };

        assertThatThrownBy(() -> query(creating("a"), Querier.all(List.of(failing)), creating("b")))
                .hasMessage("error while querying: forbidden")
                .hasRootCauseInstanceOf(ApiException.class);
        assertThat(trace).containsExactly("query a");
    }

    @Test
    void anErrorNamesTheRealPhaseAndKind() {
        Ensurer plan = query(Querier.all(List.of(creating("refused"))), creating("b"));

        assertThatThrownBy(() -> plan.ensure(client))
                .hasMessage("error while ensuring: could not create ConfigMap ns/refused: forbidden");
        assertThat(trace).endsWith("query b", "create refused");
    }

    @Test
    void destroyersRunLazilyInOrderAndStopAtTheFirstError() {
        Destroyer all = Destroyer.all(List.of(removing("a"), removing("refused"), removing("c")));
        assertThat(all.changes()).hasSize(3);
        assertThat(trace).isEmpty();

        assertThatThrownBy(() -> all.destroy(client))
                .hasMessageStartingWith("error while destroying: could not delete");
        assertThat(trace).containsExactly("delete a", "delete refused");
    }

    @Test
    void oneBlockedObjectStopsEveryWrite() {
        Querier blocked =
                (api, queried) -> Change.withoutWrite(resource("b").ref(), Change.Action.BLOCKED, "why", List.of());

        assertThatThrownBy(() -> query(creating("a"), blocked).ensure(client))
                .hasMessageContaining("ConfigMap ns/b: why");
        assertThat(trace).containsExactly("query a");
    }

    @Test
    void parsingLeavesTheManifestAsItWas() {
        Manifest manifest = Manifests.parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, uid: old}}", "f")
                .get(0);

        assertThat(SetObject.parse(manifest, ResourceType.CONFIG_MAP, "ns")).isEqualTo(resource("a"));
        assertThat(manifest.object().path("metadata")).hasToString("{\"name\":\"a\",\"uid\":\"old\"}");
    }
}
