package dev.plimsoll.feature.resourcesets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On a cluster of its own, as a purge leaves nothing for another test. */
@Tag("slow")
class ResourceSetUninstallIT extends ResourceSetSteps {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.CONTROLLER_MANAGER).bare();

    ResourceSetUninstallIT() {
        super(cluster);
    }

    @Test
    void uninstallLeavesObjectsUnlessTheirSetIsGoingAndItsAccountMayDeleteThem() {
        cluster.plimsoll("install", "--features=resourcesets").run().ok();
        Replica plimsoll = cluster.serve("--features", "resourcesets");
        String namespace = openNamespace("leaving");
        String revoked = openNamespace("revoked");
        ObjectRef staying = cluster.ref(cluster.apply(set(namespace, "staying", map("a"))));
        ObjectRef going = cluster.ref(cluster.apply(set(namespace, "going", map("b"))));
        ObjectRef powerless = cluster.ref(cluster.apply(set(revoked, "powerless", map("c"))));
        Stream.of(staying, going, powerless).forEach(set -> awaitReason(set, "Applied"));
        plimsoll.stop();
        cluster.deleteAll(cluster.type("rbac.authorization.k8s.io/v1", "RoleBinding"), revoked);
        cluster.delete(going);
        cluster.delete(powerless);

        assertThat(cluster.plimsoll("uninstall", "--dry-run").run().ok().stdout())
                .contains(
                        "update ConfigMap leaving/a: take it out of " + staying,
                        "update " + staying + ": take off its finalizer",
                        "delete ConfigMap leaving/b");
        assertThat(cluster.plimsoll("uninstall", "--purge").run().ok().stderr())
                .contains("ConfigMap revoked/c of " + powerless + " stays");

        assertThat(List.of(
                        staying,
                        going,
                        powerless,
                        ResourceType.CONFIG_MAP.named(namespace, "a"),
                        ResourceType.CONFIG_MAP.named(namespace, "b")))
                .noneMatch(cluster::exists);
        assertThat(Members.partOf(cluster.get(ResourceType.CONFIG_MAP.named(revoked, "c"))))
                .isEmpty();
    }
}
