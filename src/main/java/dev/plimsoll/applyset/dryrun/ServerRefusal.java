package dev.plimsoll.applyset.dryrun;

import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.runtime.kube.ApiException;

/**
 * Why the server refused an object, published beside its blocked {@link Change}.
 *
 * @param otherwise what is expected to happen if the rest of the set removes the cause
 */
public record ServerRefusal(ApiException error, Change otherwise) {}
