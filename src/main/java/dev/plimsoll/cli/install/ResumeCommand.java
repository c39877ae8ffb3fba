package dev.plimsoll.cli.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cli.ExitCodes;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "resume", description = "Take off the brake that `pause` put on.")
public final class ResumeCommand implements Callable<Integer> {
    @Mixin
    private BrakeOptions options = new BrakeOptions();

    @Override
    public Integer call() {
        ObjectRef pause = options.pause();
        try (Api api = options.connection.open()) {
            Optional<ObjectNode> paused = api.find(pause);
            paused.ifPresent(
                    found -> options.write(api, new Step.Delete(pause, Precondition.of(found), "take the brake off")));
            System.out.println((paused.isPresent() ? "Resumed" : "Not paused") + " in namespace " + pause.namespace()
                    + ". A HealthCheck labelled plimsoll.dev/brake can still hold the brake.");
        }
        return ExitCodes.DONE;
    }
}
