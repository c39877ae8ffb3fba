# For overcommit, rebalance and guard, which hold still while a HealthCheck works the brake, even if evaluation is off.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-brake
rules:
  # Which HealthChecks are labelled for the brake.
  - apiGroups: [lib.projectsveltos.io]
    resources: [healthchecks]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-brake
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-brake}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
