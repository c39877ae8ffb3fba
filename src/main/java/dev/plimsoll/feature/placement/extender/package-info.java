/** The kube-scheduler extender protocol: its requests, replies and routes. */
@NullMarked
package dev.plimsoll.feature.placement.extender;

import org.jspecify.annotations.NullMarked;
