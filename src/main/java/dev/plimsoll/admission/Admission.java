package dev.plimsoll.admission;

import dev.plimsoll.runtime.config.Settings;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What features may know of their webhooks. */
@ApplicationScoped
public class Admission {
    private final Settings settings;
    private final Map<String, PathProof> proofs = new ConcurrentHashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile Runnable wake = () -> {};

    public Admission(Settings settings) {
        this.settings = settings;
    }

    /** By the registration's name. No I/O. */
    public PathProof path(String webhook) {
        return settings.writes()
                ? proofs.getOrDefault(webhook, PathProof.pending())
                : PathProof.off("no webhook is registered under --dry-run or --stateless");
    }

    /** Runs after any path's proof has changed. */
    public void onChange(Runnable action) {
        listeners.add(action);
    }

    /** Asks for the registrations to be looked at now, not at the next period. */
    public void wake() {
        wake.run();
    }

    void wakeWith(Runnable action) {
        wake = action;
    }

    /** Returns whether that is news. */
    boolean report(String webhook, PathProof proof) {
        boolean news = !proof.equals(proofs.put(webhook, proof));
        if (news) {
            listeners.forEach(Runnable::run);
        }
        return news;
    }
}
