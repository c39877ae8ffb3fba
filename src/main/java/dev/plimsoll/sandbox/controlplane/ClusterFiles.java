package dev.plimsoll.sandbox.controlplane;

import java.nio.file.Path;

/** Where a control plane keeps what its clients need. */
public record ClusterFiles(Path folder) {
    /** An administrator's. */
    public Path kubeconfig() {
        return folder.resolve("kubeconfig");
    }

    /** The simulated kubelets'. */
    public Path kubeletKubeconfig() {
        return folder.resolve("kubelet.kubeconfig");
    }

    /** With the name, and so the rights, of Plimsoll's service account. */
    public Path plimsollKubeconfig() {
        return folder.resolve("plimsoll.kubeconfig");
    }

    /** The API server's, for localhost and 127.0.0.1, followed by its issuer's. */
    public Path certificate() {
        return folder.resolve("apiserver.crt");
    }

    public Path key() {
        return folder.resolve("apiserver.key");
    }

    public Path log(String name) {
        return folder.resolve(name + ".log");
    }
}
