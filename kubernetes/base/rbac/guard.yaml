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
  # Repeating a deletion under a NoExecute taint, which Kubernetes tries only once.
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  # The policy that holds evictions while Plimsoll does not answer, and no other.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [plimsoll-guard]
    verbs: [get, list, watch, create, patch, delete]
  # This role owns that policy, so that it goes when the role does.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [plimsoll-guard]
    verbs: [list, watch]
  # Telling a deleted guard from one that went with its definition.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [deletionguards.plimsoll.dev]
    verbs: [get]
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
