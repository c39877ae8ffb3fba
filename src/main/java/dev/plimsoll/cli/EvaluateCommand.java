package dev.plimsoll.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cli.apply.FileOptions;
import dev.plimsoll.feature.evaluation.FileEvaluation;
import dev.plimsoll.feature.evaluation.policy.KubernetesVersion;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.script.ScriptOptions;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "evaluate",
        description =
                "Test Classifiers, HealthChecks and EventSources against objects from files, and print their reports.")
final class EvaluateCommand implements Callable<Integer> {
    @Mixin
    private FileOptions files = new FileOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private ScriptOptions scripts = new ScriptOptions();

    @Option(
            names = "--kubernetes-version",
            paramLabel = "VERSION",
            description = "The version that Classifiers compare with, such as 1.29.3.")
    private @Nullable String version;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The reports' namespace (${DEFAULT-VALUE}).")
    private String namespace = "plimsoll-system";

    @Override
    public Integer call() {
        FileEvaluation evaluation =
                FileEvaluation.of(files.read(), version(), namespace, scripts.limits(), line -> say("print", line));
        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        list.putArray("items").addAll(evaluation.reports());
        output.print(list);
        evaluation.warnings().forEach(warning -> say("warning", warning));
        evaluation.failures().forEach(failure -> say("error", failure));
        return evaluation.failures().isEmpty() ? ExitCodes.DONE : ExitCodes.FAILED;
    }

    private static void say(String label, String text) {
        System.err.println(label + ": " + Printable.of(text));
    }

    private @Nullable KubernetesVersion version() {
        try {
            return version == null ? null : KubernetesVersion.parse(version);
        } catch (BadInputException e) {
            throw new BadInputException("--kubernetes-version: " + e.getMessage(), e);
        }
    }
}
