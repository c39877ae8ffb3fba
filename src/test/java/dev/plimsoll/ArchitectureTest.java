package dev.plimsoll;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.plan.StepRunner;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A feature can be read, tested and turned off without the others only while imports point down. */
class ArchitectureTest {
    private static final List<Set<String>> LAYERS_FROM_THE_GROUND = List.of(
            Set.of("cluster", "plan"),
            Set.of("applyset", "telemetry", "admission", "script", "taint"),
            Set.of("placement", "overcommit", "guard", "evaluation"),
            Set.of("rebalance", "resourceset"),
            Set.of("cli", "console", "sandbox", "replay"));
    private static final Set<String> MAY_USE_THEIR_OWN_LAYER = Set.of("cli", "plan");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.plimsoll");

    @Test
    void packagesImportOnlyLayersBelowThem() {
        List<String> breaches = CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.plimsoll."))
                .filter(use -> !allowed(top(use.getOriginClass()), top(use.getTargetClass())))
                .map(use -> use.getDescription())
                .toList();
        assertThat(breaches).isEmpty();
    }

    @Test
    void everyPackageHasALayer() {
        assertThat(CLASSES.stream().map(ArchitectureTest::top).distinct())
                .isNotEmpty()
                .allMatch(name -> layer(name) >= 0);
    }

    @Test
    void controllersWriteOnlyThroughTheWriter() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..placement..",
                        "..overcommit..",
                        "..guard..",
                        "..evaluation..",
                        "..rebalance..",
                        "..taint..",
                        "..telemetry..")
                .should()
                .callMethod(Api.class, "send", String.class, String.class, String.class, JsonNode.class, Duration.class)
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(StepRunner.class)
                .check(CLASSES);
    }

    private static boolean allowed(String from, String to) {
        return from.equals(to)
                || layer(to) < layer(from)
                || (layer(to) == layer(from) && MAY_USE_THEIR_OWN_LAYER.contains(from));
    }

    private static String top(JavaClass type) {
        return Iterables.get(Splitter.on('.').split(type.getPackageName()), 2, "");
    }

    private static int layer(String name) {
        return Iterables.indexOf(LAYERS_FROM_THE_GROUND, layer -> layer.contains(name));
    }
}
