package dev.plimsoll.model;

/** What one container or sidecar asks for in its pod's spec. An absent request or limit is 0. */
public record ContainerResources(String name, Size requests, Size limits) {}
