package dev.plimsoll.feature.resourcesets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.api.ResourceSet.Spec;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Finalizers;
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
    private static final String CONVENTION = "applyset.kubernetes.io/";

    @Override
    public Plan plan(Api api, String namespace) {
        return plan(api, namespace, type -> false);
    }

    @Override
    public Plan plan(Api api, String namespace, Predicate<ResourceType> purged) {
        boolean allGo = purged.test(ResourceSet.TYPE);
        return Plan.concat(sets(api).stream().map(set -> letGo(api, set, allGo)).toList());
    }

    private static List<ObjectNode> sets(Api api) {
        try {
            return api.list(ResourceSet.TYPE, "", "");
        } catch (ApiException e) {
            if (e.notFound()) {
                return List.of();
            }
            throw e;
        }
    }

    /** The set comes last, so that a run that is cut short can still find its objects. */
    private static Plan letGo(Api api, ObjectNode stored, boolean allGo) {
        Parsed<Spec> set = SetContents.parse(stored);
        SetContents contents = new SetContents(api, set);
        boolean going = allGo || set.terminating();
        List<Plan> members = contents.applySet().destroy(api, List.of(), contents.options()).changes().stream()
                .map(removal -> going && removal.action() == Change.Action.DELETE && accountMay(contents, removal)
                        ? removal.plan()
                        : unlabelling(set, removal))
                .toList();
        return Plan.concat(members).then(release(stored));
    }

    /** The set may itself be a member of another, which it stays. */
    static Plan release(ObjectNode set) {
        Finalizers finalizers = Finalizers.of(ResourceSet.TYPE, set);
        ObjectNode patch = finalizers.patch(SetReconciler.FINALIZER, false);
        for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
            set.at(map).forEachEntry((key, value) -> {
                if (key.startsWith(CONVENTION) && !key.equals(Members.PART_OF)) {
                    patch.withObject(map).putNull(key);
                }
            });
        }
        return finalizers.plan(patch, "take off its finalizer and inventory");
    }

    /** The steps run with the administrator's rights, so the set's account must have been able to run them. */
    private static boolean accountMay(SetContents contents, Change removal) {
        for (Step step : removal.plan().steps()) {
            Outcome dryRun = new StepRunner(contents.asAccount()).rehearse(step);
            if (!dryRun.done()) {
                LOG.warnf("%s of %s stays: %s", step.target(), contents.set(), dryRun.problem());
                return false;
            }
        }
        return true;
    }

    private static Plan unlabelling(Parsed<Spec> set, Change member) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").putNull(Members.PART_OF);
        return Plan.of(new Step.Patch(
                member.target(), "", Precondition.uid(member.replacedUid()), patch, "take it out of " + set));
    }
}
