package dev.plimsoll.cli.apply;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.cli.ConnectionOptions;
import dev.plimsoll.cli.OutputOptions;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code plan}, {@code apply} and {@code destroy} share. */
@Command
final class SetOptions {
    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    @Mixin
    FileOptions files = new FileOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Option(
            names = "--applyset",
            paramLabel = "NAME",
            description = "The set. Its inventory is the Secret NAME, or with configmaps/NAME a ConfigMap.")
    @Nullable
    String name;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Where the inventory is, and objects that name no namespace (the context's, else default).")
    @Nullable
    String namespace;

    String namespace(Api api) {
        String chosen = requireNonNullElse(namespace, api.namespace());
        if (!chosen.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw new BadInputException("--namespace: \"" + chosen + "\" is not a namespace's name");
        }
        return chosen;
    }

    ApplySet set(Api api) {
        if (name == null) {
            throw new BadInputException("name the set with --applyset NAME");
        }
        String bare = name.replaceFirst("^(secret|configmap)s?/", "");
        if (!bare.matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")) {
            throw new BadInputException("--applyset: \"" + name + "\" must be lower-case letters, digits, - and .");
        }
        ResourceType type = name.matches("configmaps?/.*") ? ResourceType.CONFIG_MAP : ResourceType.SECRET;
        return new ApplySet(type.named(namespace(api), bare));
    }
}
