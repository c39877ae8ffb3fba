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
  # A pod's share of its node's load, read just before an eviction.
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
