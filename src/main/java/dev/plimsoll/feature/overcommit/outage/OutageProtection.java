package dev.plimsoll.feature.overcommit.outage;

import com.google.common.collect.Lists;
import dev.plimsoll.admission.InstalledOwner;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Registers the {@link SizePolicy}s, and proves that the API server applies one. No node is inflated until it does. */
@ApplicationScoped
public class OutageProtection {
    private static final int PERIODS_BETWEEN_PROOFS = 12;

    /** An API server takes a moment to load a policy. */
    private static final Duration LOADING = Duration.ofSeconds(10);

    public enum State {
        PROVEN,
        /** Not known yet, after a start or a new registration. */
        PENDING,
        MISSING
    }

    /** The message stays the same while the state does, so that it can go into a condition. */
    public record Proof(State state, String reason, String message) {
        public static final Proof IN_FORCE = new Proof(
                State.PROVEN, "PolicyInForce", "an admission policy keeps the nodes' sizes while no replica answers");
        static final Proof PENDING =
                new Proof(State.PENDING, "PolicyPending", "the admission policy has not been checked yet");

        static Proof missing(String why) {
            return new Proof(
                    State.MISSING,
                    "NoOutageProtection",
                    "nothing would keep the nodes' sizes while Plimsoll is down, and a kubelet that restarted then"
                            + " would kill pods: " + why);
        }

        public boolean proven() {
            return state == State.PROVEN;
        }
    }

    private final Api api;
    private final Watches watches;
    private final Writer writer;
    private final Settings settings;
    private final InstalledOwner owner;
    private volatile Proof proof = Proof.PENDING;
    private List<PolicyKeeper> keepers = List.of();
    private Optional<String> registrationProblem = Optional.empty();
    private Instant probeAt = Instant.MIN;
    private @Nullable Instant firstMiss;
    private long probes;

    OutageProtection(Api api, Watches watches, Writer writer, Settings settings) {
        this.api = api;
        this.watches = watches;
        this.writer = writer;
        this.settings = settings;
        owner = new InstalledOwner(watches, "plimsoll-overcommit");
    }

    public void start(Runnable wake) {
        owner.start(wake);
        keepers = Stream.of(SizePolicy.values())
                .map(policy -> new PolicyKeeper(policy, api, watches, wake))
                .toList();
    }

    /** The steps that delete both policies. */
    public static Plan removal(Api api) {
        return Plan.concat(Stream.of(SizePolicy.values())
                .flatMap(policy -> Lists.reverse(policy.served(api)).stream())
                .map(ref -> PolicyKeeper.remove(ref, api.find(ref)))
                .toList());
    }

    /** No I/O. */
    public Proof proof() {
        return proof;
    }

    /** For the lease holder. One policy's failure does not hold up the other. */
    public void register(boolean needed, Instant now) {
        if (!owner.known()) {
            return;
        }
        List<String> problems = new ArrayList<>();
        for (PolicyKeeper keeper : keepers) {
            writer.ensure("overcommit", keeper.plan(needed, owner.references(), now)).stream()
                    .filter(outcome -> outcome.result() == Outcome.Result.FAILED)
                    .forEach(outcome -> problems.add(outcome.problem()));
            keeper.problem().ifPresent(problems::add);
        }
        registrationProblem = problems.stream().findFirst();
    }

    /** On every replica, as each explains decisions. It makes a dry run when one is due. */
    public void probe(boolean needed, ClusterSnapshot cluster) {
        Instant now = cluster.now();
        if (!needed || !settings.writes()) {
            proof = Proof.PENDING;
            firstMiss = null;
            probeAt = Instant.MIN;
        } else if (!now.isBefore(probeAt)) {
            nextNode(cluster).ifPresent(node -> probeOn(node, now));
        }
    }

    /** In turn, so that one odd node cannot fail every probe. */
    private Optional<NodeInfo> nextNode(ClusterSnapshot cluster) {
        List<NodeInfo> nodes = cluster.nodes().values().stream()
                .filter(PolicyProbe::possibleOn)
                .toList();
        return nodes.isEmpty() ? Optional.empty() : Optional.of(nodes.get((int) (probes++ % nodes.size())));
    }

    private void probeOn(NodeInfo node, Instant now) {
        probeAt = now.plus(settings.period().dividedBy(2));
        for (SizePolicy policy : SizePolicy.values()) {
            Outcome outcome = writer.rehearse(PolicyProbe.step(policy, node));
            if (PolicyProbe.proves(outcome)) {
                proof = Proof.IN_FORCE;
                firstMiss = null;
                probeAt = now.plus(settings.period().multipliedBy(PERIODS_BETWEEN_PROOFS));
                return;
            }
            ApiException error = outcome.error();
            // A node that has just changed, or an API server in trouble, says nothing of the policy.
            if (error != null && !error.forbidden() && error.code() != 422) {
                return;
            }
        }
        if (firstMiss == null) {
            firstMiss = now;
        }
        if (registrationProblem.isPresent() || now.isAfter(firstMiss.plus(LOADING))) {
            proof = Proof.missing(registrationProblem.orElse(
                    "a dry run shows that the API server does not apply the ValidatingAdmissionPolicy "
                            + SizePolicy.NAME + "; check that its admission plugin is enabled"));
        }
    }
}
