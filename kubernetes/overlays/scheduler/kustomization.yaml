# Plimsoll, and a second scheduler that asks it. Pods opt in with `schedulerName: plimsoll`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  - rbac.yaml
  - deployment.yaml
configMapGenerator:
  # Not named like the lease: kustomize would add its hash to that name in the Role too.
  - name: plimsoll-scheduler-config
    namespace: plimsoll-system
    files: [scheduler.yaml]
images:
  # Keep to the cluster's own minor version, or the one before.
  - {name: registry.k8s.io/kube-scheduler, newTag: v1.34.3}
