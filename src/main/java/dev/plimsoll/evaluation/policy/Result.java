package dev.plimsoll.evaluation.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * What an evaluation found.
 *
 * @param fields the part of the report's spec that holds the result; never modified
 * @param summary the result in a few words
 * @param matches whether a Classifier matches
 * @param degraded the objects that a HealthCheck calls Degraded
 * @param again whether the script asked to be run again soon
 */
public record Result(ObjectNode fields, String summary, boolean matches, List<String> degraded, boolean again) {}
