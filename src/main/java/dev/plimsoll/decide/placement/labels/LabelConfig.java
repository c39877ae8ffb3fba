package dev.plimsoll.decide.placement.labels;

import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.policy.AppliedPolicies;

/**
 * What a pass over the nodes' labels and taint goes by.
 *
 * @param readings the snapshot's as measured, laid out by a caller that can keep the layout between passes
 */
public record LabelConfig(AppliedPolicies policies, Readings readings, double maxTaintedPercent) {}
