package dev.plimsoll.console.access;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@RegisterForReflection
@Schema(name = "Problem", description = "Why a call was refused.")
public record ErrorBody(String error) {}
