# Reading node metrics, for placement, overcommit and rebalance.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-telemetry
rules:
  # Which Prometheus queries to run, and how they went.
  - apiGroups: [plimsoll.dev]
    resources: [metricsources]
    verbs: [list, watch]
  - apiGroups: [plimsoll.dev]
    resources: [metricsources/status]
    verbs: [patch]
  # node_cpu_percent and node_memory_percent.
  - apiGroups: [metrics.k8s.io]
    resources: [nodes]
    verbs: [list]
  # Any other metric. Each is a subresource of nodes, and RBAC has no `nodes/*`.
  - apiGroups: [custom.metrics.k8s.io]
    resources: ["*"]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-telemetry
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-telemetry}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-telemetry
  namespace: plimsoll-system
rules:
  # Prometheus credentials. Only Secrets labelled plimsoll.dev/metric-source are asked for.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-telemetry
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plimsoll-telemetry}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
