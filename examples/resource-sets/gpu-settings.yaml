# Keeps a ConfigMap in the namespace "gpu" while any node is labelled gpu=true. Needs --features with resourcesets.
apiVersion: v1
kind: Namespace
metadata:
  name: gpu
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: Classifier
metadata:
  name: has-gpus
spec:
  classifierLabels:
    - {key: gpus, value: present}
  deployedResourceConstraint:
    resourceSelectors:
      - group: ""
        version: v1
        kind: Node
        labelFilters:
          - {key: gpu, operation: Equal, value: "true"}
---
# The account that the set is applied as, and all that it may do.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: deployer
  namespace: gpu
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: deployer
  namespace: gpu
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: deployer
  namespace: gpu
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}
subjects:
  - {kind: ServiceAccount, name: deployer, namespace: gpu}
---
# Lets Plimsoll act as the service accounts of this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-impersonate
  namespace: gpu
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-impersonate}
subjects:
  - {kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}
---
apiVersion: plimsoll.dev/v1alpha1
kind: ResourceSet
metadata:
  name: gpu-settings
  namespace: gpu
spec:
  serviceAccountName: deployer
  when: {classifier: has-gpus}
  resources:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: gpu-settings
      data:
        sharing: time-slicing
