apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll-stateless
  namespace: plimsoll-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-stateless
rules:
  # The caches that answers come from.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [list, watch]
  - apiGroups: [telemetry.intel.com]
    resources: [taspolicies]
    verbs: [list, watch]
  # The three sources of readings.
  - apiGroups: [plimsoll.dev]
    resources: [metricsources]
    verbs: [list, watch]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [custom.metrics.k8s.io]
    resources: ["*"]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-stateless
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "plimsoll-stateless"}
subjects:
  - {kind: ServiceAccount, name: plimsoll-stateless, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-stateless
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
  name: plimsoll-stateless
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "plimsoll-stateless"}
subjects:
  - {kind: ServiceAccount, name: plimsoll-stateless, namespace: plimsoll-system}
