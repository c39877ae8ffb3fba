# Keeping DaemonSets' pods on nodes that placement, overcommit or rebalancing has tainted.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-taint
rules:
  # Which DaemonSets belong on a tainted node. Plimsoll never changes one.
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list, watch]
  # A node's taints; and on a DaemonSet's pod, tolerations and one annotation.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-taint
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-taint}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
