# For DeletionGuards. Their webhook also needs admission.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-guard
rules:
  # The guards.
  - apiGroups: [plimsoll.dev]
    resources: [deletionguards]
    verbs: [get, list, watch]
  # Saying whether each is in force.
  - apiGroups: [plimsoll.dev]
    resources: [deletionguards/status]
    verbs: [patch]
  # The draining label and the timers' annotations.
  - apiGroups: [""]
    resources: [pods]
    verbs: [patch]
  # A namespace that is being deleted is never held up.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-guard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-guard}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
