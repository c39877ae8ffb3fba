# The overcommit feature.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: plimsoll-overcommit
rules:
  # The configs, and what is reported on them.
  - apiGroups: [overcommit.katalyst.kubewharf.io]
    resources: [nodeovercommitconfigs]
    verbs: [list, watch]
  - apiGroups: [overcommit.katalyst.kubewharf.io]
    resources: [nodeovercommitconfigs/status]
    verbs: [patch]
  # Sizes and their record go through the status; the over-target taint through the node.
  - apiGroups: [""]
    resources: [nodes, nodes/status]
    verbs: [patch]
  # The realtime cap and guaranteed CPUs from Katalyst's node agent, where it runs.
  - apiGroups: [node.katalyst.kubewharf.io]
    resources: [customnoderesources]
    verbs: [list, watch]
  # Whether the installed CRD is Katalyst's own, whose status has no room for conditions.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [nodeovercommitconfigs.overcommit.katalyst.kubewharf.io]
    verbs: [list, watch]
  # Whether Cluster Autoscaler runs.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-autoscaler-status]
    verbs: [list, watch]
  # The policies that keep nodes inflated while no replica runs. They are created by server-side apply, so the name
  # limits that too.
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
    resourceNames: [plimsoll-node-size]
    verbs: [get, list, watch, create, patch, update, delete]
  # This role owns those policies, so that they go when it is deleted.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [plimsoll-overcommit]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: plimsoll-overcommit
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-overcommit}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
