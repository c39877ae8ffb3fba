# Placement: TASPolicies, node labels and the taint.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-placement
rules:
  # The policies, and which nodes violate them.
  - apiGroups: [telemetry.intel.com]
    resources: [taspolicies]
    verbs: [list, watch]
  - apiGroups: [telemetry.intel.com]
    resources: [taspolicies/status]
    verbs: [patch]
  # Labels, the taint, and the annotation that wakes Pending pods.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-placement
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-placement}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-placement
  namespace: plimsoll-system
rules:
  # Where replicas note which schedulers call the extender.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [plimsoll-extender]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-placement
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plimsoll-placement}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
