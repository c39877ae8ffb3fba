package dev.plimsoll.feature.evaluation.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.PolicyMetadata;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Discovery;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.ArrayList;
import java.util.List;

/** Removes the reports, and the finalizers that would keep a policy from ever being deleted. */
public final class EvaluationUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        List<Plan> plans = new ArrayList<>();
        for (PolicyKind kind : PolicyKind.values()) {
            list(api, kind.type(), "")
                    .forEach(policy -> plans.add(PolicyMetadata.of(kind, policy).finalizer(false)));
            for (ObjectNode report : list(api, kind.reportType(), namespace)) {
                if (report.at("/metadata/annotations").has(ReportPlans.REVISION)) {
                    plans.add(ReportPlans.removeFinalizer(kind, report));
                    if (!ReportPlans.terminating(report)) {
                        plans.add(Plan.of(new Step.Delete(
                                kind.reportType().of(report),
                                Precondition.uid(Precondition.of(report).uid()),
                                "nothing will keep it up to date")));
                    }
                }
            }
        }
        return Plan.concat(plans);
    }

    private static List<ObjectNode> list(Api api, ResourceType type, String namespace) {
        return new Discovery(api).find(type.apiVersion(), type.kind()).isEmpty()
                ? List.of()
                : api.list(type, namespace, "");
    }
}
