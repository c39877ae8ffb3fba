package dev.plimsoll.guard;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Uninstaller;
import jakarta.enterprise.context.ApplicationScoped;

/** Goes before the webhooks: without them, the {@link EvictionPolicy} refuses to evict even an idle pod. */
@ApplicationScoped
class EvictionPolicyUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        return EvictionPolicy.OBJECTS.remove(api::find, "stop holding guarded pods");
    }

    @Override
    public int order() {
        return 5;
    }
}
