package dev.plimsoll.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;

/** How a command ended. */
public record Result(int exit, String stdout, String stderr) {
    /** Fails the test, quoting the output, unless the exit code is that one. */
    public Result expect(int code) {
        assertThat(exit)
                .as("the exit code, with stdout%n%s%nand stderr%n%s", stdout, stderr)
                .isEqualTo(code);
        return this;
    }

    public Result ok() {
        return expect(0);
    }

    /** Stdout as one JSON or YAML object. */
    public ObjectNode json() {
        try {
            return (ObjectNode) new YAMLMapper().readTree(stdout);
        } catch (IOException e) {
            throw new AssertionError("stdout is neither JSON nor YAML:\n" + stdout, e);
        }
    }
}
