package dev.plimsoll.feature.guard;

import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Uninstaller;

/** Goes before the webhooks: without them, the {@link EvictionPolicy} refuses to evict even an idle pod. */
public final class EvictionPolicyUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        return Plan.deleting(EvictionPolicy.OBJECTS, api::find, "stop holding guarded pods");
    }

    @Override
    public int order() {
        return 5;
    }
}
