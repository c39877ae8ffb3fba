package dev.plimsoll.decide;

import dev.plimsoll.model.meta.ObjectRef;

/**
 * Why something was done to an object, or was not.
 *
 * @param code a stable CamelCase word, which becomes an Event's reason
 */
public record Reason(ObjectRef subject, String subjectUid, boolean warning, String code, String message) {}
