package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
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

    record Action(Kind kind, int choice) {}

    @Provide
    Arbitrary<List<Action>> histories() {
        Arbitrary<Kind> kinds = Arbitraries.oneOf(
                Arbitraries.of(Kind.class),
                Arbitraries.of(Kind.PASS, Kind.PASS, Kind.BIND, Kind.SET_RATIO, Kind.KUBELET));
        return Combinators.combine(kinds, Arbitraries.integers().between(0, 999))
                .as(Action::new)
                .list()
                .ofMinSize(20)
                .ofMaxSize(80);
    }

    @Property(tries = 400, seed = "4")
    void theOriginalIsKeptAndTheFloorHolds(@ForAll("histories") List<Action> history) {
        World world = new World();
        history.forEach(world::run);
        world.assertItSettles();
    }

    private static final class World {
        private String real = REAL_CPUS.get(2);
        private final Scene scene = new Scene(real, MEMORY);
        private final List<Long> pods = new ArrayList<>();
        private final List<ObjectNode> copies = new ArrayList<>();
        /** A kubelet wrote while no webhook was up, and nothing has made up for it yet. */
        private boolean deflated;

        void run(Action action) {
            copies.add(scene.stored);
            scene.now = scene.now.plusSeconds(1);
            long before = SizeRecord.lastAdvertised(scene.node(), ResourceName.CPU);
            act(action.kind, action.choice);
            scene.needed = new Size(requested(), 0);

            assertThat(scene.realCpu()).as("the original after %s", action).isEqualTo(real);
            assertThat(SizeField.MEMORY_CAPACITY.real(scene.node())).isEqualTo(MEMORY);
            deflated &= advertised() < requested();
            assertThat(deflated ? SizeRecord.lastAdvertised(scene.node(), ResourceName.CPU) : advertised())
                    .as("the floor after %s", action)
                    .isGreaterThanOrEqualTo(requested());
            assertThat(advertised())
                    .as("the ceiling after %s", action)
                    .isLessThanOrEqualTo(Math.max(before, target(SizeRecord.ratio(scene.node(), ResourceName.CPU))));
        }

        private void act(Kind kind, int choice) {
            switch (kind) {
                case PASS -> scene.pass();
                case KUBELET -> {
                    scene.kubeletReports(real, MEMORY);
                    deflated |= !scene.webhookUp;
                }
                case REAL_RESIZE -> {
                    real = REAL_CPUS.get(choice % REAL_CPUS.size());
                    scene.kubeletReports(real, MEMORY);
                    deflated |= !scene.webhookUp;
                    // With or without overcommit, an older copy's real size passes for the present one.
                    copies.clear();
                    if (!SizeRecord.byPlimsoll(scene.node()) && requested() > advertised()) {
                        pods.clear();
                    }
                }
                case WRITE_WITHOUT_SIZES ->
                    scene.writeStatus(
                            sent -> sent.withObject("/status/allocatable").put("example.com/dongle", "" + choice));
                case STALE_PUT -> {
                    if (scene.webhookUp) {
                        scene.putStatus(copies.get(choice % copies.size()));
                    }
                }
                case SET_RATIO -> scene.ratio(RATIOS.get(choice % RATIOS.size()));
                case DELETE_CONFIG -> scene.config = null;
                case BIND -> {
                    long size = (advertised() - requested()) / (1 + choice % 3) / 250 * 250;
                    if (size > 0 && !scene.tainted()) {
                        pods.add(size);
                    }
                }
                case LEAVE -> {
                    if (!pods.isEmpty()) {
                        pods.remove(choice % pods.size());
                    }
                }
                case OUTAGE -> scene.webhookUp = choice % 2 == 0;
                case RESTART -> {
                    scene.restart();
                    scene.webhookUp = true;
                }
                case KATALYST -> scene.katalystWebhookUp = !scene.katalystWebhookUp;
                case WAIT -> scene.now = scene.now.plusSeconds(choice);
            }
        }

        void assertItSettles() {
            scene.webhookUp = true;
            scene.settle();
            long target = target(scene.config == null ? BigDecimal.ONE : scene.config.ratio(ResourceName.CPU));
            assertThat(advertised()).isEqualTo(Math.max(target, requested()));
            assertThat(scene.tainted()).isEqualTo(requested() > target);
        }

        private long target(BigDecimal ratio) {
            return ratio.multiply(BigDecimal.valueOf(ResourceName.CPU.amount(real)))
                    .longValue();
        }

        private long advertised() {
            return scene.node().advertised().cpuMillis();
        }

        private long requested() {
            return pods.stream().mapToLong(size -> size).sum();
        }
    }
}
