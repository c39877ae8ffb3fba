package dev.plimsoll.admission;

import dev.plimsoll.admission.tls.CertificateSecret;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.List;

/** Removes the webhook configurations, and certificates that Plimsoll made. A user's own Secret stays. */
public final class AdmissionUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        List<Step> secrets = api.list(ResourceType.SECRET, namespace, CertificateSecret.LABEL).stream()
                .filter(CertificateSecret::issuedByPlimsoll)
                .<Step>map(secret -> new Step.Delete(
                        ResourceType.SECRET.of(secret), Precondition.of(secret), "remove Plimsoll's certificate"))
                .toList();
        return Plan.deleting(WebhookConfiguration.refs(), api::find, "unregister the webhooks")
                .then(new Plan(secrets));
    }

    @Override
    public int order() {
        return 10;
    }
}
