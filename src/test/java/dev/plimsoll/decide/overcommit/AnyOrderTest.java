package dev.plimsoll.decide.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Over any order of writers, config changes and restarts, the original is never lost and the floor never broken. */
class AnyOrderTest {
    private static final List<String> RATIOS = List.of("1", "1.15", "1.5", "2", "3", "10");
    // None is a multiple of another: a node that really grows to a size it advertised is the known blind spot.
    private static final List<String> REAL_CPUS = List.of("3907m", "5903m", "7901m", "15901m");
    private static final String MEMORY = "8151352Ki";

    enum Kind {
        PASS,
        KUBELET,
        REAL_RESIZE,
        WRITE_WITHOUT_SIZES,
        STALE_PUT,
        SET_RATIO,
        DELETE_CONFIG,
        BIND,
        LEAVE,
        OUTAGE,
        RESTART,
        KATALYST,
        WAIT
    }

    record Occurrence(Kind kind, int choice) {}

    @Provide
    Arbitrary<List<Occurrence>> histories() {
        Arbitrary<Kind> kinds = Arbitraries.oneOf(
                Arbitraries.of(Kind.class),
                Arbitraries.of(Kind.PASS, Kind.PASS, Kind.BIND, Kind.SET_RATIO, Kind.KUBELET));
        return Combinators.combine(kinds, Arbitraries.integers().between(0, 999))
                .as(Occurrence::new)
                .list()
                .ofMinSize(20)
                .ofMaxSize(80);
    }

    @Property(tries = 400, seed = "4")
    void theOriginalIsKeptAndTheFloorHolds(@ForAll("histories") List<Occurrence> history) {
        World world = new World();
        history.forEach(world::run);
        world.assertItSettles();
    }

    private static final class World {
        private String real = REAL_CPUS.get(2);
        private final DecisionLoop loop = DecisionLoop.ofOneNode(real, MEMORY);
        private final List<Long> pods = new ArrayList<>();
        private final List<ObjectNode> copies = new ArrayList<>();
        /** A kubelet wrote while no webhook was up, and nothing has made up for it yet. */
        private boolean deflated;

        void run(Occurrence occurrence) {
            copies.add(loop.stored());
            loop.after(1);
            long before = SizeRecord.lastAdvertised(loop.node(), ResourceName.CPU);
            act(occurrence.kind, occurrence.choice);
            loop.requests(requested() + "m");

            assertThat(loop.realCpu()).as("the original after %s", occurrence).isEqualTo(real);
            assertThat(SizeField.MEMORY_CAPACITY.real(loop.node())).isEqualTo(MEMORY);
            deflated &= advertised() < requested();
            assertThat(deflated ? SizeRecord.lastAdvertised(loop.node(), ResourceName.CPU) : advertised())
                    .as("the floor after %s", occurrence)
                    .isGreaterThanOrEqualTo(requested());
            assertThat(advertised())
                    .as("the ceiling after %s", occurrence)
                    .isLessThanOrEqualTo(Math.max(before, target(SizeRecord.ratio(loop.node(), ResourceName.CPU))));
        }

        private void act(Kind kind, int choice) {
            switch (kind) {
                case PASS -> loop.pass();
                case KUBELET -> {
                    loop.kubeletReports(real, MEMORY);
                    deflated |= !loop.webhookUp;
                }
                case REAL_RESIZE -> {
                    real = REAL_CPUS.get(choice % REAL_CPUS.size());
                    loop.kubeletReports(real, MEMORY);
                    deflated |= !loop.webhookUp;
                    // With or without overcommit, an older copy's real size passes for the present one.
                    copies.clear();
                    if (!SizeRecord.byPlimsoll(loop.node()) && requested() > advertised()) {
                        pods.clear();
                    }
                }
                case WRITE_WITHOUT_SIZES ->
                    loop.writeStatus(
                            sent -> sent.withObject("/status/allocatable").put("example.com/dongle", "" + choice));
                case STALE_PUT -> {
                    if (loop.webhookUp) {
                        loop.putStatus(copies.get(choice % copies.size()));
                    }
                }
                case SET_RATIO -> loop.ratio(RATIOS.get(choice % RATIOS.size()));
                case DELETE_CONFIG -> loop.deleteConfig();
                case BIND -> {
                    long size = (advertised() - requested()) / (1 + choice % 3) / 250 * 250;
                    if (size > 0 && !loop.tainted()) {
                        pods.add(size);
                    }
                }
                case LEAVE -> {
                    if (!pods.isEmpty()) {
                        pods.remove(choice % pods.size());
                    }
                }
                case OUTAGE -> loop.webhookUp = choice % 2 == 0;
                case RESTART -> {
                    loop.restart();
                    loop.webhookUp = true;
                }
                case KATALYST -> loop.katalystWebhookUp = !loop.katalystWebhookUp;
                case WAIT -> loop.after(choice);
            }
        }

        void assertItSettles() {
            loop.webhookUp = true;
            loop.settle();
            long target = target(
                    loop.configs.isEmpty()
                            ? BigDecimal.ONE
                            : new BigDecimal(loop.configs.get("pool").ratio(ResourceName.CPU)));
            assertThat(advertised()).isEqualTo(Math.max(target, requested()));
            assertThat(loop.tainted()).isEqualTo(requested() > target);
        }

        private long target(BigDecimal ratio) {
            return ratio.multiply(BigDecimal.valueOf(ResourceName.CPU.amount(real)))
                    .longValue();
        }

        private long advertised() {
            return loop.node().advertised().cpuMillis();
        }

        private long requested() {
            return pods.stream().mapToLong(size -> size).sum();
        }
    }
}
