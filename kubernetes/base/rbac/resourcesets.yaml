# ResourceSets. Nothing here lets Plimsoll touch a set's objects: it does that as the set's service account.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-resourcesets
rules:
  # The sets; `patch` is for their finalizer and inventory.
  - apiGroups: [plimsoll.dev]
    resources: [resourcesets]
    verbs: [get, list, watch, patch]
  # What each holds.
  - apiGroups: [plimsoll.dev]
    resources: [resourcesets/status]
    verbs: [patch]
  # Whether a set's account still exists. Cluster-wide, because a namespace that is being deleted loses its bindings.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-resourcesets
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-resourcesets}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
# Bound to nobody. A RoleBinding to Plimsoll's service account opens that one namespace to ResourceSets.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-impersonate
rules:
  # To act as the account that a set names.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [impersonate]
