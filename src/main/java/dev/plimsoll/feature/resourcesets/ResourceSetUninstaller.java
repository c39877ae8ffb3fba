package dev.plimsoll.feature.resourcesets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.List;
import java.util.function.Predicate;
import org.jboss.logging.Logger;

/** Lets go of the sets and their objects, which are the users' and so stay unless their set is going. */
public final class ResourceSetUninstaller implements Uninstaller {
    private static final Logger LOG = Logger.getLogger(ResourceSetUninstaller.class);

    @Override
    public Plan plan(Api api, String namespace) {
        return plan(api, namespace, type -> false);
    }

    @Override
    public Plan plan(Api api, String namespace, Predicate<ResourceType> purged) {
        boolean allGo = purged.test(ResourceSet.TYPE);
        return Plan.concat(sets(api).stream()
                .map(set -> letGo(api, set, allGo || set.deleting()))
                .toList());
    }

    private static List<StoredSet> sets(Api api) {
        try {
            return api.list(ResourceSet.TYPE, "", "").stream()
                    .map(StoredSet::new)
                    .toList();
        } catch (ApiException e) {
            if (e.notFound()) {
                return List.of();
            }
            throw e;
        }
    }

    /** The set comes last, so that a run that is cut short can still find its objects. */
    private static Plan letGo(Api api, StoredSet set, boolean going) {
        List<Plan> members = set.applySet(api).destroy(api, List.of(), set.options()).changes().stream()
                .map(removal -> going && removal.action() == Change.Action.DELETE && accountMay(api, set, removal)
                        ? removal.plan()
                        : unlabelling(set, removal))
                .toList();
        return Plan.concat(members).then(set.release());
    }

    /** The steps run with the administrator's rights, so the set's account must have been able to run them. */
    private static boolean accountMay(Api api, StoredSet set, Change removal) {
        for (Step step : removal.plan().steps()) {
            Outcome rehearsal = new StepRunner(set.asAccount(api)).rehearse(step);
            if (!rehearsal.done()) {
                LOG.warnf("%s of %s stays: %s", step.target(), set, rehearsal.problem());
                return false;
            }
        }
        return true;
    }

    private static Plan unlabelling(StoredSet set, Change member) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").putNull(ApplySet.PART_OF);
        return Plan.of(new Step.Patch(
                member.target(), "", Precondition.uid(member.replacedUid()), patch, "take it out of " + set));
    }
}
