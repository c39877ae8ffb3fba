package dev.plimsoll.sandbox.controlplane;

/**
 * A program that the sandbox or a test runs.
 *
 * @param condaSpec the conda-forge package that holds it, with its version
 */
public record Program(String name, String condaSpec) {
    private static final String SERVER = "kubernetes-server=1.34";

    public static final Program ETCD = new Program("etcd", "etcd");
    public static final Program API_SERVER = new Program("kube-apiserver", SERVER);
    public static final Program SCHEDULER = new Program("kube-scheduler", SERVER);
    public static final Program CONTROLLER_MANAGER = new Program("kube-controller-manager", SERVER);
    public static final Program KUBECTL = new Program("kubectl", "kubernetes-client=1.34");
}
