# The rights of the cluster's own scheduler, and a lease of its own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll-scheduler
  namespace: plimsoll-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-scheduler
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:kube-scheduler"}
subjects:
  - {kind: ServiceAccount, name: plimsoll-scheduler, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-scheduler-volumes
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:volume-scheduler"}
subjects:
  - {kind: ServiceAccount, name: plimsoll-scheduler, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-scheduler
  namespace: kube-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "extension-apiserver-authentication-reader"}
subjects:
  - {kind: ServiceAccount, name: plimsoll-scheduler, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-scheduler
  namespace: plimsoll-system
rules:
  # system:kube-scheduler may create any lease, but renew only the one named kube-scheduler.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [plimsoll-scheduler]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-scheduler
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "plimsoll-scheduler"}
subjects:
  - {kind: ServiceAccount, name: plimsoll-scheduler, namespace: plimsoll-system}
