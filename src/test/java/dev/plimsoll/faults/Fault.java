package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.consistently;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.Immutable;
import dev.plimsoll.model.meta.ObjectRef;
import java.time.Duration;
import java.util.Set;

/** Each strikes a converged cluster, proves that it did strike, and gives the time to converge again once it is over. */
enum Fault {
    LEADER_KILLED(ReplicaFaults::killLeader),
    FOLLOWER_KILLED(ReplicaFaults::killFollower),
    LEADER_PAUSED(ReplicaFaults::pauseLeader),
    REPLICA_FROZEN(ReplicaFaults::freeze),
    ALL_KILLED(ReplicaFaults::killAll),
    API_SERVER_RESTARTED(ApiFaults::restart),
    ETCD_COMPACTED(ApiFaults::compact),
    THROTTLED(ApiFaults::throttle),
    TOKEN_ROTATED(ApiFaults::rotateToken),
    CRDS_DELETED(ApiFaults::deleteDefinitions),
    CERTIFICATE_RENEWED(CertificateFaults::age),
    AUTHORITY_REPLACED(CertificateFaults::delete),
    SOURCE_HANGS(stage -> breakSource(stage, LoadSource.Mode.HANGING)),
    SOURCE_SAYS_NAN(stage -> breakSource(stage, LoadSource.Mode.NOT_A_NUMBER)),
    SOURCE_POSTDATES(stage -> breakSource(stage, LoadSource.Mode.FROM_THE_FUTURE)),
    SOURCE_FREEZES(stage -> breakSource(stage, LoadSource.Mode.FROZEN)),
    SOURCE_DIES(stage -> breakSource(stage, LoadSource.Mode.DEAD));

    @Immutable
    private interface Strike {
        Duration on(Stage stage) throws Exception;
    }

    private final Strike strike;

    Fault(Strike strike) {
        this.strike = strike;
    }

    Duration strike(Stage stage) throws Exception {
        return strike.on(stage);
    }

    /** The hot node's last reading stays hot, and a pod on it lacks nothing for an eviction but a fresh one. */
    private static Duration breakSource(Stage stage, LoadSource.Mode mode) {
        stage.source.become(mode);
        stage.within(Rules.CONVERGENCE, () -> stage.convergence.requireHot(Set.of()));
        ObjectRef bait = stage.world.bait();
        consistently(
                Rules.seconds(2),
                () -> assertThat(stage.cluster.exists(bait))
                        .as("the pod stays while there are no fresh readings")
                        .isTrue());
        stage.source.become(LoadSource.Mode.TRUTHFUL);
        return stage.converge(bait);
    }
}
