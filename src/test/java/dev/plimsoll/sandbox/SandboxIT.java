package dev.plimsoll.sandbox;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.sandbox.controlplane.Program;
import dev.plimsoll.sandbox.controlplane.Programs;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Result;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SandboxIT {
    @Test
    void showsPodsAvoidingTheHotNodeAndLeavesNothingEvenWhenKilled(@TempDir Path elsewhere) throws IOException {
        Path usersOwn = Files.writeString(elsewhere.resolve("kubeconfig"), "not: [a kubeconfig");
        Cli command = Cli.plimsoll("sandbox", "--http-port", String.valueOf(Ports.reserve()))
                .in(elsewhere)
                .kubeconfig(usersOwn);
        try (Child sandbox = command.start()) {
            eventually(
                    Duration.ofMinutes(10),
                    () -> assertThat(!sandbox.alive() || sandbox.log().contains("CPU USED"))
                            .as(sandbox.log())
                            .isTrue());
            sandbox.requireAlive();

            assertThat(sandbox.log())
                    .containsPattern("node-1 +95% +8  none")
                    .containsPattern("node-2 .* \\d+ \\w+")
                    .doesNotContain(" WARN ", " ERROR ");
            Matcher printed = Pattern.compile("KUBECONFIG=(\\S+)").matcher(sandbox.log());
            assertThat(printed.find()).isTrue();
            Path kubeconfig = Path.of(printed.group(1));
            sandbox.log()
                    .lines()
                    .map(String::strip)
                    .filter(line -> line.startsWith("kubectl "))
                    .forEach(line -> Cli.program(
                                    Programs.ofUser().get(Program.KUBECTL),
                                    line.substring("kubectl ".length()).split(" "))
                            .kubeconfig(kubeconfig)
                            .env("KUBECACHEDIR", elsewhere.toString())
                            .run()
                            .ok());

            List<ProcessHandle> children =
                    ProcessHandle.of(sandbox.pid()).orElseThrow().descendants().toList();
            assertThat(running(children))
                    .contains("etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager");
            sandbox.close();

            eventually(() -> assertThat(running(children)).isEmpty());
            eventually(() -> assertThat(kubeconfig.getParent()).doesNotExist());
        }
    }

    /** A process that has ended and only waits to be reaped has no command. */
    private static List<String> running(List<ProcessHandle> processes) {
        return processes.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(process -> process.info().command().stream())
                .map(command -> Path.of(command).getFileName().toString())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "--nodes=0, --nodes must be",
        "--kubeconfig=mine, only on its own cluster",
        "--perod=1s, Unknown option: '--perod=1s'",
        "--period=1ms, --period must be"
    })
    void refusesABadFlagBeforeItStartsAnything(String flag, String message) {
        Result result = Cli.plimsoll("sandbox", flag).run().expect(2);

        assertThat(result.stderr()).contains(message).doesNotContain("Starting");
    }

    @Test
    void namesAPortThatIsTaken() throws IOException {
        int port = Ports.reserve();
        try (ServerSocket other = new ServerSocket()) {
            other.bind(Ports.address(port));

            assertThat(Cli.plimsoll("sandbox", "--http-port=" + port)
                            .run()
                            .expect(2)
                            .stderr())
                    .contains("port " + port + " is not free");
        }
    }
}
