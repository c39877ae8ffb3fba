apiVersion: v1
kind: Secret
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: ''
    applyset.kubernetes.io/contains-group-kinds: ConfigMap
    applyset.kubernetes.io/tooling: plimsoll/v1
  creationTimestamp: '2026-12-29T17:15:23Z'
  labels:
    applyset.kubernetes.io/id: applyset-deGdy9cO9XA_cS6jkZBQNNHCB9v4eVtcTMJd6JKtoOg-v1
  name: shop
  namespace: default
  uid: 89748939-b3a2-4162-abad-45cd64951105
type: Opaque
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: ''
    applyset.kubernetes.io/contains-group-kinds: ConfigMap
    applyset.kubernetes.io/tooling: plimsoll/v1
  creationTimestamp: '2026-12-29T17:15:31Z'
  labels:
    applyset.kubernetes.io/id: applyset-J5x8U6S_D0fksrMocXqrI5z1r2mLLk89lggjyD2qfrI-v1
  name: blog
  namespace: default
  uid: d4163065-7a4f-4429-bb57-9ae20fc6b89f
---
apiVersion: v1
data:
  a: '1'
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-29T17:15:31Z'
  labels:
    applyset.kubernetes.io/part-of: applyset-J5x8U6S_D0fksrMocXqrI5z1r2mLLk89lggjyD2qfrI-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:a: {}
      f:metadata:
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
    manager: plimsoll-apply
    operation: Apply
    time: '2026-12-29T17:15:31Z'
  name: blog-dropped
  namespace: default
  uid: 81f1542d-b568-4d50-bf13-31f5b905335c
---
apiVersion: v1
data:
  a: '1'
  b: '2'
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-29T17:15:31Z'
  labels:
    applyset.kubernetes.io/part-of: applyset-J5x8U6S_D0fksrMocXqrI5z1r2mLLk89lggjyD2qfrI-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:a: {}
        f:b: {}
      f:metadata:
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
    manager: plimsoll-apply
    operation: Apply
    time: '2026-12-29T17:15:31Z'
  name: blog-kept
  namespace: default
  uid: 47eb1775-51fb-48b0-9d37-c40f50d5350e
---
apiVersion: v1
data:
  a: '1'
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-29T17:15:23Z'
  labels:
    applyset.kubernetes.io/part-of: applyset-deGdy9cO9XA_cS6jkZBQNNHCB9v4eVtcTMJd6JKtoOg-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:a: {}
      f:metadata:
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
    manager: plimsoll-apply
    operation: Apply
    time: '2026-12-29T17:15:23Z'
  name: shop-dropped
  namespace: default
  uid: 06a3b978-2e6e-4acc-bc38-2d58640fc716
---
apiVersion: v1
data:
  a: '1'
  b: '2'
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-29T17:15:23Z'
  labels:
    applyset.kubernetes.io/part-of: applyset-deGdy9cO9XA_cS6jkZBQNNHCB9v4eVtcTMJd6JKtoOg-v1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:a: {}
        f:b: {}
      f:metadata:
        f:labels:
          f:applyset.kubernetes.io/part-of: {}
    manager: plimsoll-apply
    operation: Apply
    time: '2026-12-29T17:15:23Z'
  name: shop-kept
  namespace: default
  uid: 72860659-07b8-4566-97a2-ec7f5961d261
