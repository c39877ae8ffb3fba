# For people. Neither role is bound to anyone until you do it; see docs/console.md.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-viewer
rules:
  # The page and every GET of Plimsoll's API, which show nodes, pods and policies of all namespaces.
  - apiGroups: [plimsoll.dev]
    resources: [explanations]
    verbs: [get]
  # The what-if, which writes nothing.
  - apiGroups: [plimsoll.dev]
    resources: [whatifs]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-explain
  namespace: plimsoll-system
rules:
  # `plimsoll explain` and `plimsoll plan` look for the lease holder.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [plimsoll]
    verbs: [get]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list]
  # The way to it. A WebSocket counts as `get`, and on newer clusters as `create` too.
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [get, create]
  # A short-lived token, for a kubeconfig that has none.
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [plimsoll-viewer]
    verbs: [create]
---
# No pod runs as this account. Its tokens open the console and nothing else.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll-viewer
  namespace: plimsoll-system
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-viewer
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-viewer}
subjects:
  - {kind: ServiceAccount, name: plimsoll-viewer, namespace: plimsoll-system}
