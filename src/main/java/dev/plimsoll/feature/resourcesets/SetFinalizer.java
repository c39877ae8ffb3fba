package dev.plimsoll.feature.resourcesets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.stream.Stream;

/** The finalizer that keeps a set until its objects are removed. Others' finalizers are left as they are. */
final class SetFinalizer {
    private static final String NAME = "plimsoll.dev/resource-set";

    private SetFinalizer() {}

    static boolean isOn(JsonNode set) {
        return finalizers(set).anyMatch(NAME::equals);
    }

    /** A merge patch, which is empty if that is so already. */
    static ObjectNode patch(JsonNode set, boolean wanted) {
        ObjectNode patch = Json.object();
        if (wanted != isOn(set)) {
            Stream.concat(
                            finalizers(set).filter(name -> !name.equals(NAME)),
                            Stream.of(NAME).filter(name -> wanted))
                    .forEach(patch.putObject("metadata").putArray("finalizers")::add);
        }
        return patch;
    }

    static Plan plan(JsonNode set, ObjectNode patch, String reason) {
        return patch.isEmpty()
                ? Plan.EMPTY
                : Plan.of(new Step.Patch(ResourceSet.TYPE.of(set), "", Precondition.of(set), patch, reason));
    }

    private static Stream<String> finalizers(JsonNode set) {
        return set.at("/metadata/finalizers").valueStream().map(JsonNode::asText);
    }
}
