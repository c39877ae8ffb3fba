package dev.plimsoll.console;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Installed;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target/screenshots");
    private static final List<String> FLAGS = List.of(
            "--headless=new",
            // Chromium's own sandbox does not start for root, or in most containers.
            "--no-sandbox",
            "--disable-dev-shm-usage",
            "--disable-gpu",
            "--disable-background-networking",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.LOOPBACK,
            "--hide-scrollbars",
            "--window-size=1400,1000");

    private final Child process;
    private final RemoteWebDriver driver;

    Browser() throws MalformedURLException {
        int port = Ports.reserve();
        process =
                Cli.program(Installed.program("chromedriver"), "--port=" + port).start();
        eventually(() -> assertThat(process.log()).contains("started successfully"));
        driver = new RemoteWebDriver(
                URI.create("http://" + Ports.LOOPBACK + ":" + port).toURL(),
                new ImmutableCapabilities(
                        "goog:chromeOptions", Map.of("args", FLAGS), "goog:loggingPrefs", Map.of("browser", "ALL")),
                false);
    }

    void open(URI page) {
        driver.get(page.toString());
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Waits until the element visibly has all that text, with line breaks as spaces. */
    void awaitText(String selector, String... fragments) {
        eventually(() -> assertThat(find(selector).getText().replace('\n', ' ')).contains(fragments));
    }

    WebElement focused() {
        return driver.switchTo().activeElement();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    void resize(int width, int height) {
        driver.manage().window().setSize(new Dimension(width, height));
    }

    /** Failed requests, uncaught errors and breaches of the content security policy, since the last call. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    /** For people to look at. */
    void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(SCREENSHOTS).resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        try (process) {
            driver.quit();
        }
    }
}
