package dev.plimsoll.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.cli.FeatureRegistry;
import dev.plimsoll.cli.serve.ServeOptions;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class UpgradeIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with().bare();

    private static final ObjectRef DEPLOYMENT = Installation.DEPLOYMENT.named(TestCluster.NAMESPACE, "plimsoll");
    /** Each costs the start of a replica, so all are tried only under {@code -Dplimsoll.everyFeature=true}. */
    private static final List<String> FEATURES = Boolean.getBoolean("plimsoll.everyFeature")
            ? FeatureRegistry.create().stream().map(Feature::name).toList()
            : List.of("overcommit", "guard");

    @Test
    void anUpgradeKeepsItsFlagsAndEachFeatureRunsOnItsOwnRights() {
        cluster.plimsoll(
                        "install",
                        "--image=example.invalid/plimsoll:1",
                        "--features=placement,guard",
                        "--",
                        "--dry-run")
                .run()
                .ok();
        assertThat(bindings())
                .contains("plimsoll-guard", "plimsoll-admission")
                .doesNotContain("plimsoll-overcommit", "plimsoll-evaluation");

        cluster.kubectl(
                        "set",
                        "env",
                        "-n",
                        TestCluster.NAMESPACE,
                        "deployment/plimsoll",
                        "PLIMSOLL_PERIOD=7s",
                        "--field-manager=kubectl-client-side-apply")
                .ok();

        assertThat(cluster.plimsoll("install", "--image=example.invalid/plimsoll:2", "--", "--features=placement")
                        .run()
                        .ok()
                        .stderr())
                .contains("keep --dry-run", "change --features=placement,guard to --features=placement");
        assertThat(cluster.get(DEPLOYMENT)
                        .at("/spec/template/spec/containers/0/args")
                        .toString())
                .endsWith("\"serve\",\"--dry-run\",\"--features=placement\"]");
        assertThat(cluster.get(DEPLOYMENT)
                        .at("/spec/template/spec/containers/0/env")
                        .findValuesAsText("value"))
                .contains("7s");
        assertThat(bindings())
                .contains("plimsoll-placement", "plimsoll-telemetry")
                .doesNotContain("plimsoll-guard", "plimsoll-admission");

        for (String feature : FEATURES) {
            Client direct = Client.direct(cluster.api(), Eventually.LIMIT, change -> {});
            new Installation(cluster.api(), TestCluster.NAMESPACE)
                    .install(
                            Installation.manifests(ServeOptions.parse(List.of("--features=" + feature))
                                    .features
                                    .parsed()
                                    .unneededRights()),
                            ApplyOptions.in(TestCluster.NAMESPACE))
                    .ensure(direct);
            Replica replica = cluster.serve("--features=" + feature).awaitLeading();
            assertThat(replica.get("/api/v1/overview").statusCode()).isEqualTo(200);
            replica.stop();
            assertThat(replica.log()).as("with only %s", feature).doesNotContainIgnoringCase("forbidden");
        }
    }

    private static List<String> bindings() {
        return cluster.api().list(cluster.type("rbac.authorization.k8s.io/v1", "ClusterRoleBinding"), "", "").stream()
                .map(binding -> binding.at("/metadata/name").asText())
                .toList();
    }
}
