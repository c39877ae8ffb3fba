# For the webhooks of overcommit and guard. Placement alone needs none of this.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-admission
rules:
  # Plimsoll's own two configurations and no others. They are created by server-side apply, so the name limits that too.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [plimsoll]
    verbs: [get, list, watch, create, patch, delete]
  # This role owns them, so that they go when it does.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [plimsoll-admission]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-admission
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-admission}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-admission
  namespace: plimsoll-system
rules:
  # Reading and renewing the serving certificate.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [plimsoll-tls]
    verbs: [get, list, watch, patch]
  # Making it. Only a plain create lets one of several replicas win, and Kubernetes cannot limit that to a name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  # The path probe, a dry run that stores nothing.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-admission
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plimsoll-admission}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
