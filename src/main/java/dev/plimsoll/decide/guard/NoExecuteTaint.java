package dev.plimsoll.decide.guard;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.collect.Comparators;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A NoExecute taint on a node, read as the taint-eviction controller reads it.
 *
 * @param since its {@code timeAdded}, or else when it was first seen
 */
public record NoExecuteTaint(Taint taint, Instant since) {
    static final String EFFECT = "NoExecute";

    /** Whether a pod that was bound at that time has outstayed its tolerations. The first one that matches counts. */
    boolean expels(List<Toleration> tolerations, Instant boundAt, Instant now) {
        Optional<Toleration> used =
                tolerations.stream().filter(this::toleratedBy).findFirst();
        if (used.isEmpty()) {
            return true;
        }
        Long seconds = used.get().getTolerationSeconds();
        return seconds != null
                && Duration.between(Comparators.max(since, boundAt), now).toSeconds() >= seconds;
    }

    private boolean toleratedBy(Toleration toleration) {
        return (isNullOrEmpty(toleration.getEffect()) || toleration.getEffect().equals(EFFECT))
                && (isNullOrEmpty(toleration.getKey()) || toleration.getKey().equals(taint.getKey()))
                && ("Exists".equals(toleration.getOperator())
                        || nullToEmpty(toleration.getValue()).equals(nullToEmpty(taint.getValue())));
    }
}
