package dev.plimsoll.feature.resourcesets;

import dev.plimsoll.feature.evaluation.ClassifierMatch;
import java.util.Optional;

/** What should become of a set's objects, and why. */
record DesiredState(Goal goal, String reason) {
    enum Goal {
        PRESENT,
        ABSENT,
        /** Nothing is created, repaired or removed. */
        UNTOUCHED
    }

    /** The match is that of the set's Classifier, if it names one. */
    static DesiredState of(boolean deleting, Optional<ClassifierMatch> match) {
        if (deleting) {
            return new DesiredState(Goal.ABSENT, "the set is being deleted");
        }
        return match.map(known -> new DesiredState(
                        switch (known.answer()) {
                            case YES -> Goal.PRESENT;
                            case NO -> Goal.ABSENT;
                            case UNKNOWN -> Goal.UNTOUCHED;
                        },
                        known.reason()))
                .orElse(new DesiredState(Goal.PRESENT, "the set has no condition"));
    }
}
