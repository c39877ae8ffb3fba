package dev.plimsoll;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.plimsoll.cli.FeatureRegistry;
import dev.plimsoll.decisions.DecisionListener;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import dev.plimsoll.runtime.write.Uninstaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md that a build can hold. */
class ArchitectureTest {
    private static final List<Set<String>> FLOORS_FROM_THE_GROUND = List.of(
            Set.of("model", "api"),
            Set.of("decide"),
            Set.of("runtime", "manifest"),
            Set.of(
                    "admission",
                    "applyset",
                    "decisions",
                    "eviction",
                    "explanation",
                    "history",
                    "script",
                    "simulate",
                    "taint",
                    "telemetry"),
            Set.of("feature"),
            Set.of("cli", "console", "sandbox", "replay", "savings"));

    /** A Rebalancer enforces a TASPolicy, and a ResourceSet may wait for a Classifier. */
    private static final Map<String, String> FEATURE_BUILDS_ON =
            Map.of("rebalance", "placement", "resourcesets", "evaluation");

    private static final int LARGEST_PACKAGE = 21;
    private static final Path SOURCES = Path.of("src/main/java/dev/plimsoll");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("dev.plimsoll");

    @Test
    void noPackageImportsAFloorAboveIt() {
        assertThat(CLASSES.stream().map(type -> part(type, 2)).distinct()).allMatch(name -> floor(name) >= 0);
        assertThat(uses().filter(use -> floor(part(use.getTargetClass(), 2)) > floor(part(use.getOriginClass(), 2)))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void packagesOfOneFloorFormNoCycle() {
        slices().matching("dev.plimsoll.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void aFeatureKnowsOnlyTheFeatureThatItBuildsOn() {
        assertThat(uses().filter(use -> {
                            String from = feature(use.getOriginClass());
                            String to = feature(use.getTargetClass());
                            return part(use.getOriginClass(), 2).equals("feature")
                                    && !to.isEmpty()
                                    && !to.equals(from)
                                    && !to.equals(FEATURE_BUILDS_ON.get(from));
                        })
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    @Test
    void onlyTheRegistryKnowsTheFeatures() {
        // These commands run one feature's own code, with no Plimsoll to ask.
        Map<String, String> commands =
                Map.of("EvaluateCommand", "evaluation", "CompatSveltosAgentCommand", "evaluation");
        assertThat(uses().filter(use -> {
                            String from = use.getOriginClass().getSimpleName();
                            String to = feature(use.getTargetClass());
                            return feature(use.getOriginClass()).isEmpty()
                                    && !to.isEmpty()
                                    && !from.equals("FeatureRegistry")
                                    && !to.equals(commands.get(from));
                        })
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    /** Its own are its module, its decisions and its custom resource. Comments count too. */
    @Test
    void rebalanceIsNamedInOneFileBesidesItsOwn() throws IOException {
        List<Path> naming = new ArrayList<>();
        for (Path file : sources()) {
            if (Stream.of("feature/rebalance", "decide/relief", "api")
                            .noneMatch(own -> file.startsWith(SOURCES.resolve(own)))
                    && Ascii.toLowerCase(Files.readString(file)).contains("rebalance")) {
                naming.add(file);
            }
        }
        assertThat(naming).containsExactly(SOURCES.resolve("cli/FeatureRegistry.java"));
    }

    @Test
    void everyUninstallerOfAFeatureIsDeclaredByIt() {
        assertThat(FeatureRegistry.create().stream().flatMap(feature -> feature.uninstallers().stream()))
                .map(uninstaller -> uninstaller.getClass().getName())
                .containsExactlyInAnyOrderElementsOf(CLASSES.stream()
                        .filter(type -> type.isAssignableTo(Uninstaller.class)
                                && !feature(type).isEmpty())
                        .map(JavaClass::getName)
                        .toList());
    }

    @Test
    void decisionsAndTheModelHaveNoClientNoBeanNoThreadAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.plimsoll.decide..", "dev.plimsoll.model..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "io.fabric8.kubernetes.client..",
                                "io.vertx..",
                                "io.micrometer..",
                                "jakarta..",
                                "java.net..",
                                "java.nio.file..",
                                "java.util.concurrent..",
                                "org.jboss.logging..",
                                "picocli..")
                        .or(belongToAnyOf(Thread.class, Clock.class, Stopwatch.class, Random.class)))
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CLASSES);
    }

    @Test
    void controllersWriteOnlyThroughTheWriter() {
        noClasses()
                .that()
                .resideInAnyPackage("..feature..", "..eviction..", "..history..", "..taint..", "..telemetry..")
                .and()
                .resideOutsideOfPackage("..resourcesets..")
                .should()
                .callMethod(Api.class, "send", String.class, String.class, String.class, JsonNode.class, Duration.class)
                .orShould()
                .dependOnClassesThat(assignableTo(StepRunner.class))
                .check(CLASSES);
    }

    @Test
    void onlyTheEvictionPathEvicts() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.plimsoll.eviction..", "dev.plimsoll.runtime.write..")
                .should()
                .dependOnClassesThat(belongToAnyOf(Step.Evict.class))
                .check(CLASSES);
    }

    @Test
    void eventsAreMadeOnlyFromTheDecisionStream() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.plimsoll.decisions..")
                .should()
                .dependOnClassesThat(assignableTo(DecisionListener.class))
                .check(CLASSES);
    }

    @Test
    void noTwoClassesShareAName() throws IOException {
        Map<Path, Long> files = sources().stream().collect(groupingBy(Path::getFileName, counting()));
        assertThat(Maps.filterValues(files, count -> count > 1)).isEmpty();
    }

    @Test
    void everyPackageIsSmallAndSaysItsJob() throws IOException {
        Map<Path, Long> sizes = sources().stream().collect(groupingBy(Path::getParent, counting()));
        assertThat(Maps.filterValues(sizes, count -> count >= LARGEST_PACKAGE)).isEmpty();
        assertThat(sizes.keySet())
                .allSatisfy(folder -> assertThat(folder.resolve("package-info.java"))
                        .content()
                        .startsWith("/**")
                        .contains("@NullMarked")
                        .doesNotContain("TODO"));
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES)) {
            return files.filter(file -> Files.isRegularFile(file) && !file.endsWith("package-info.java"))
                    .toList();
        }
    }

    private static Stream<Dependency> uses() {
        return CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.plimsoll."));
    }

    private static String feature(JavaClass type) {
        return part(type, 2).equals("feature") ? part(type, 3) : "";
    }

    private static String part(JavaClass type, int index) {
        return Iterables.get(Splitter.on('.').split(type.getPackageName()), index, "");
    }

    private static int floor(String name) {
        return Iterables.indexOf(FLOORS_FROM_THE_GROUND, floor -> floor.contains(name));
    }
}
