/** Follows the cluster's policies, and compiles and evaluates each when it is due. */
@NullMarked
package dev.plimsoll.feature.evaluation.controller;

import org.jspecify.annotations.NullMarked;
