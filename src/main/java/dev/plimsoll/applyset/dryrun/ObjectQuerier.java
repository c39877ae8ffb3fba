package dev.plimsoll.applyset.dryrun;

import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.applyset.verbs.Querier;
import dev.plimsoll.applyset.verbs.Verb;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Redaction;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Plans one object, and publishes its {@link Change} and any {@link ServerRefusal}.
 *
 * @param setId the set that it joins; if empty, its membership stays as it is
 */
public record ObjectQuerier(SetObject desired, String setId, ApplyOptions options) implements Querier {
    private static final int MOST_WARNINGS = 20;

    @Override
    public Change query(Api api, Queried queried) {
        ObjectRef ref = desired.ref();
        Set<String> warnings = new LinkedHashSet<>();
        Api listening =
                api.reportingWarnings(warning -> warnings.add(Redaction.of(warning, ref.type(), desired.body())));
        Verb.QUERY.run(ref, () -> {
            Change found = new DryRun(listening, queried, desired, setId, options).change();
            queried.publish(
                    ref,
                    found.withWarnings(warnings.stream().limit(MOST_WARNINGS).toList()));
        });
        return queried.find(ref, Change.class).orElseThrow();
    }
}
