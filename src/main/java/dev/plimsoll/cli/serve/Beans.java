package dev.plimsoll.cli.serve;

import jakarta.enterprise.inject.spi.CDI;

/** Beans for commands, which exist before the container does and so cannot be injected. */
final class Beans {
    private Beans() {}

    static <T> T get(Class<T> type) {
        return CDI.current().select(type).get();
    }
}
