package dev.plimsoll.applyset.dryrun;

import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.applyset.verbs.Querier;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Redaction;
import java.util.LinkedHashSet;
import java.util.Set;

/** Plans one object, and publishes its {@link Change} under its identity and any {@link ServerRefusal} beside it. */
public record ObjectQuerier(SetObject desired, String setId, ApplyOptions options) implements Querier {
    private static final int MOST_WARNINGS = 20;

    @Override
    public Change query(Api api, Queried queried) {
        Set<String> warnings = new LinkedHashSet<>();
        Api listening = api.reportingWarnings(
                warning -> warnings.add(Redaction.of(warning, desired.ref().type(), desired.body())));
        Change found = new DryRun(listening, queried, desired, setId, options).change();
        Change change = new Change(
                found.target(),
                found.action(),
                found.verified(),
                found.note(),
                found.fields(),
                warnings.stream().limit(MOST_WARNINGS).toList(),
                found.replacedUid(),
                found.plan());
        queried.publish(GroupKind.identity(desired.ref()), change);
        return change;
    }
}
