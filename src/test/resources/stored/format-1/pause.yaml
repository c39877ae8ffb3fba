apiVersion: v1
data:
  reason: release 4.2
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-29T17:15:40Z'
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:reason: {}
    manager: plimsoll-pause
    operation: Apply
    time: '2026-12-29T17:15:40Z'
  name: plimsoll-pause
  namespace: plimsoll-system
  uid: fa1757dc-a59b-45e0-861f-46dde83aa287
