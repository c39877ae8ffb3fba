apiVersion: v1
kind: Namespace
metadata:
  name: gpu
---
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
- apiGroups:
  - ''
  resources:
  - configmaps
  verbs:
  - get
  - list
  - create
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: deployer
  namespace: gpu
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: deployer
subjects:
- kind: ServiceAccount
  name: deployer
  namespace: gpu
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: plimsoll-impersonate
  namespace: gpu
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: plimsoll-impersonate
subjects:
- kind: ServiceAccount
  name: plimsoll
  namespace: plimsoll-system
---
apiVersion: v1
data:
  sharing: time-slicing
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-29T17:15:04Z'
  labels:
    applyset.kubernetes.io/part-of: applyset-gxMOjcvzZY-7HtlKoxgYe5hqalP2P4jji0K2f88xAuo-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:sharing: {}
      f:metadata:
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
    manager: plimsoll-apply
    operation: Apply
    time: '2026-12-29T17:15:04Z'
  name: gpu-settings
  namespace: gpu
  uid: 43800dc1-d2e6-439b-bf01-a7a51e46b82e
---
apiVersion: plimsoll.dev/v1alpha1
kind: ResourceSet
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: ''
    applyset.kubernetes.io/contains-group-kinds: ConfigMap
    applyset.kubernetes.io/tooling: plimsoll/v1
  creationTimestamp: '2026-12-29T17:14:46Z'
  finalizers:
  - plimsoll.dev/resource-set
  generation: 1
  labels:
    applyset.kubernetes.io/id: applyset-gxMOjcvzZY-7HtlKoxgYe5hqalP2P4jji0K2f88xAuo-v1
  name: gpu-settings
  namespace: gpu
  uid: 9d684bf9-2548-43a8-bb8c-97452d72fe76
spec:
  resources:
  - apiVersion: v1
    data:
      sharing: time-slicing
    kind: ConfigMap
    metadata:
      name: gpu-settings
  serviceAccountName: deployer
  when:
    classifier: has-gpus
status:
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:04Z'
    message: every object is as the spec asks
    observedGeneration: 1
    reason: Applied
    status: 'True'
    type: Ready
  count: 1
  observedGeneration: 1
  resources:
  - apiVersion: v1
    kind: ConfigMap
    name: gpu-settings
    namespace: gpu
    resource: configmaps
