# Classifiers, HealthChecks and EventSources.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-evaluation
rules:
  # The policies; `patch` is for their finalizers.
  - apiGroups: [lib.projectsveltos.io]
    resources: [classifiers, healthchecks, eventsources]
    verbs: [list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-evaluation
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-evaluation}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: plimsoll-evaluation
  namespace: plimsoll-system
rules:
  # Their results.
  - apiGroups: [lib.projectsveltos.io]
    resources: [classifierreports, healthcheckreports, eventreports]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [lib.projectsveltos.io]
    resources: [classifierreports/status, healthcheckreports/status, eventreports/status]
    verbs: [patch]
  # The management cluster's kubeconfig, for --send-reports.
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [classifier-agent]
    verbs: [get]
  # To list what policies select as the account below.
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [plimsoll-evaluation]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-evaluation
  namespace: plimsoll-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: plimsoll-evaluation}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
# Policies read as this account, and so get none of the rights of Plimsoll's own. No pod runs as it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll-evaluation
  namespace: plimsoll-system
automountServiceAccountToken: false
---
# What policies may select from the start. Whoever can write a policy and read its report can read these kinds, so
# Secrets are not among them. Edit or drop this role to narrow the grant.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-evaluation-default-read
rules:
  # The cluster's shape.
  - apiGroups: [""]
    resources: [nodes, namespaces, persistentvolumes]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  # Workloads, and what surrounds them.
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, ingressclasses, networkpolicies]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-evaluation-default-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-evaluation-default-read}
subjects:
  - {kind: ServiceAccount, name: plimsoll-evaluation, namespace: plimsoll-system}
---
# Any further kinds are the administrator's choice: Kubernetes fills this role from those that carry the label.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-evaluation-read
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        plimsoll.dev/aggregate-to-evaluation: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-evaluation-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-evaluation-read}
subjects:
  - {kind: ServiceAccount, name: plimsoll-evaluation, namespace: plimsoll-system}
