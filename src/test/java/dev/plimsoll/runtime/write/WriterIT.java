package dev.plimsoll.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.write.Outcome.Result;
import dev.plimsoll.testing.TestCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import picocli.CommandLine;

class WriterIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with();

    private final String namespace = cluster.createNamespace("write-" + UUID.randomUUID());
    private final MeterRegistry meters = new SimpleMeterRegistry();

    @Test
    void aPlanStopsAtItsFirstFailureUnlessItsObjectsAreIndependent() {
        Writer writer = writer(true);
        Plan plan = Plan.of(create("a"), create("a"), create("b"));

        assertThat(writer.ensure("test", plan))
                .extracting(Outcome::result)
                .containsExactly(Result.DONE, Result.CONFLICT, Result.SKIPPED);
        assertThat(writer.ensureEach("test", plan))
                .extracting(Outcome::result)
                .containsExactly(Result.CONFLICT, Result.SKIPPED, Result.DONE);
        assertThat(meters.get("plimsoll.writes").tag("result", "done").counter().count())
                .isEqualTo(2);
    }

    @Test
    void aWriteTouchesNeitherAChangedObjectNorANamesake() {
        Writer writer = writer(true);
        ObjectNode read = cluster.create(ref("a").skeleton());
        cluster.patch(ref("a"), "data: {by: another}");
        ObjectNode patch = Json.object();
        patch.putObject("data").put("by", "plimsoll");
        assertThat(writer.ensure("test", Plan.of(new Step.Patch(ref("a"), "", Precondition.of(read), patch, ""))))
                .extracting(Outcome::result)
                .containsExactly(Result.CONFLICT);

        cluster.delete(ref("a"));
        ObjectNode namesake = cluster.create(ref("a").skeleton());
        Precondition first = Precondition.uid(read.at("/metadata/uid").asText());
        writer.ensure("test", Plan.of(new Step.Patch(ref("a"), "", first, patch, "")));
        writer.ensure("test", Plan.of(new Step.Delete(ref("a"), first, "")));

        assertThat(cluster.get(ref("a"))).isEqualTo(namesake);
    }

    @Test
    void aFollowerWritesOnlyWhatNeedsNoLease() {
        Writer follower = writer(false);
        follower.ensure("test", Plan.of(create("a")));
        follower.ensureEach("test", Plan.of(create("b")));
        follower.ensureOnAnyReplica("test", Plan.of(create("c")), Api.TIMEOUT);

        assertThat(cluster.api().list(ResourceType.CONFIG_MAP, namespace, ""))
                .extracting(ResourceType.CONFIG_MAP::of)
                .containsExactly(ref("c"));
    }

    @Test
    void aDryRunStoresNothing() {
        Writer writer = writer(true, "--dry-run");
        writer.ensure("test", Plan.of(create("a")));
        writer.ensureOnAnyReplica("test", Plan.of(create("b")), Api.TIMEOUT);

        assertThat(writer.rehearse(create("c")).done()).isTrue();
        assertThat(cluster.api().list(ResourceType.CONFIG_MAP, namespace, "")).isEmpty();
    }

    private Writer writer(boolean leading, String... flags) {
        Settings settings = CommandLine.populateCommand(new Settings(), flags);
        Leadership leadership = new Leadership(cluster.api(), settings, Clock.systemUTC(), meters);
        if (leading) {
            leadership.leadAlone();
        }
        return new Writer(cluster.api(), settings, leadership, meters);
    }

    private ObjectRef ref(String name) {
        return ResourceType.CONFIG_MAP.named(namespace, name);
    }

    private Step create(String name) {
        return new Step.Create(ref(name), ref(name).skeleton(), "");
    }
}
