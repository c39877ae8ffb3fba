package dev.plimsoll.model;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** What one container or sidecar asks for in its pod's spec. An absent request or limit is 0. */
@RegisterForReflection
public record ContainerResources(String name, Size requests, Size limits) {}
