package dev.plimsoll.console;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Connections;
import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.simulation.Simulated;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.TestPod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page and {@code explain}, as a new user meets them in the sandbox. */
@Tag("slow")
class PageIT {
    private static final String NODE_2 = "a.node[href='#node/node-2']";

    @Test
    void aNodeThatHeatsUpChangesAndExplainsItself() throws IOException {
        int port = Ports.reserve();
        URI page = URI.create("http://" + Ports.LOOPBACK + ":" + port + "/");
        try (Browser browser = new Browser();
                Child sandbox = Cli.plimsoll("sandbox", "--http-port=" + port, "--period=500ms")
                        .start()) {
            eventually(
                    Duration.ofMinutes(10),
                    () -> assertThat(!sandbox.alive() || sandbox.log().contains("CPU USED"))
                            .as(sandbox.log())
                            .isTrue());
            sandbox.requireAlive();
            Path kubeconfig = Path.of(sandbox.log().replaceFirst("(?s).*KUBECONFIG=(\\S+).*", "$1"));

            browser.open(page);
            browser.awaitText(NODE_2, "OK");
            browser.awaitText("a.node[href='#node/node-5']", "×2 fixed", "Advertised 16");
            browser.awaitText("#side", "default/cool-nodes", "follow-load", "nodes-ready");
            browser.awaitText("#totals", "CPU gained", "Nodes at risk 1 of 6 nodes");
            browser.screenshot("sandbox");
            String calmWater = browser.find(NODE_2 + " .water").getDomAttribute("d");
            browser.find(NODE_2).sendKeys("");

            try (Api admin = Connections.open(kubeconfig, null)) {
                // It has no owner, so the example's Rebalancer leaves it there.
                admin.send(
                        "POST",
                        ResourceType.POD.path("default"),
                        Api.JSON,
                        TestPod.pod("lodger")
                                .on("node-2")
                                .label("telemetry-policy", "cool-nodes")
                                .get(),
                        Api.TIMEOUT);
                ObjectNode heat = Json.object();
                heat.withObject("/metadata/annotations").put(Simulated.CPU_USAGE, "88%");
                admin.send(
                        "PATCH",
                        ResourceType.NODE.named("node-2").path(),
                        "application/merge-patch+json",
                        heat,
                        Api.TIMEOUT);
            }
            browser.awaitText(NODE_2, "Hot");
            browser.awaitText("#totals", "2 of 6 nodes");
            assertThat(browser.find(NODE_2 + " .water").getDomAttribute("d")).isNotEqualTo(calmWater);

            // The keyboard's focus has survived the updates.
            browser.focused().sendKeys(Keys.ENTER);
            browser.awaitText(
                    "#drawer",
                    "Node node-2",
                    "Rejected cool-nodes: node_cpu_percent > 80",
                    "cool-nodes=violating",
                    "default/lodger");
            browser.screenshot("node");
            browser.find("#drawer .links a[href$='lodger']").sendKeys(Keys.ENTER);
            browser.awaitText("#drawer", "Running on node-2", "4 of 6 nodes pass", "Yes no DeletionGuard holds it");
            browser.screenshot("pod");
            browser.focused().sendKeys(Keys.ESCAPE);
            eventually(() -> assertThat(browser.find("#drawer").isDisplayed()).isFalse());
            assertThat(browser.focused().getDomAttribute("href")).isEqualTo("#node/node-2");

            String light = browser.find("body").getCssValue("background-color");
            browser.find("#theme").click();
            assertThat(browser.find("body").getCssValue("background-color")).isNotEqualTo(light);
            browser.screenshot("dark");

            assertThat(browser.errors()).isEmpty();
            assertThat(
                            browser.evaluate(
                                    "[...new Set(performance.getEntriesByType('resource').map(r => new URL(r.name).origin + '/'))]"))
                    .isEqualTo(List.of(page.toString()));
            assertThat(Cli.plimsoll("explain", "node", "node-2")
                            .kubeconfig(kubeconfig)
                            .run()
                            .ok()
                            .stdout())
                    .contains("keeps its pods off (cool-nodes: node_cpu_percent > 80)");
        }
    }
}
