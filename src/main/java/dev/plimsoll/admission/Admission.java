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
    private final Map<String, Reachability> byWebhook = new ConcurrentHashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile Runnable wake = () -> {};

    public Admission(Settings settings) {
        this.settings = settings;
    }

    /** By the registration's name. No I/O. */
    public Reachability reachability(String webhook) {
        return settings.writes()
                ? byWebhook.getOrDefault(webhook, Reachability.pending())
                : Reachability.off("no webhook is registered under --dry-run or --stateless");
    }

    /** Runs after any webhook's reachability has changed. */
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
    boolean report(String webhook, Reachability now) {
        boolean news = !now.equals(byWebhook.put(webhook, now));
        if (news) {
            listeners.forEach(Runnable::run);
        }
        return news;
    }
}
