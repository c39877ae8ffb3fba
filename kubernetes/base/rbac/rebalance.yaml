# Rebalancing: evicting pods from hot nodes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-rebalance
rules:
  # The Rebalancers, and the record of their moves.
  - apiGroups: [plimsoll.dev]
    resources: [rebalancers]
    verbs: [list, watch]
  - apiGroups: [plimsoll.dev]
    resources: [rebalancers/status]
    verbs: [patch]
  # Evictions, to which disruption budgets and guards apply. Plimsoll may not delete pods.
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # The low-memory taint.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
  # Each pod's share of a hot node's load.
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-rebalance
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-rebalance}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-rebalance
  namespace: plimsoll-system
rules:
  # The status of memory relief, with the record of its moves. RBAC cannot limit `create` by name.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [plimsoll-memory-relief]
    verbs: [list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-rebalance
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plimsoll-rebalance}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
