package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On an API server that stores admission policies but applies none. */
class OvercommitUnprotectedIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with()
            .apiServerFlags("--disable-admission-plugins=ValidatingAdmissionPolicy,MutatingAdmissionPolicy");

    @Test
    void nothingIsInflatedAndStatusSaysWhy() {
        Pools pools = new Pools(cluster);
        ObjectNode untouched = cluster.create(node("bare").label(SizeRecord.POOL, "bare"));
        ObjectRef config = pools.cpuRatio("bare", "2");

        cluster.serve("--features=overcommit");

        pools.awaitReason(config, "Ready", "NoOutageProtection");
        assertThat(Admin.condition(cluster.get(config), "OutageProtected")
                        .path("message")
                        .asText())
                .contains("does not apply the ValidatingAdmissionPolicy");
        assertThat(cluster.node("bare")).isEqualTo(untouched);
    }
}
