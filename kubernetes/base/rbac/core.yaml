# What every feature needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-core
rules:
  # The caches that decisions are made from.
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [get, list, watch]
  # Decisions are recorded as Events; `get` keeps a lasting warning from being repeated.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-core
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-core}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-core
  namespace: plimsoll-system
rules:
  # The lease that picks the writing replica.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  # The brake that `plimsoll pause` puts on.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [plimsoll-pause]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-core
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plimsoll-core}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
