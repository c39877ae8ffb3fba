apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  creationTimestamp: '2026-12-29T17:15:04Z'
  generation: 1
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:webhooks:
        k:{"name":"guard.plimsoll.dev"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:caBundle: {}
            f:url: {}
          f:failurePolicy: {}
          f:matchConditions:
            k:{"name":"running-pod-or-eviction"}:
              .: {}
              f:expression: {}
              f:name: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
        k:{"name":"overcommit-config.plimsoll.dev"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:caBundle: {}
            f:url: {}
          f:failurePolicy: {}
          f:matchConditions:
            k:{"name":"spec-differs"}:
              .: {}
              f:expression: {}
              f:name: {}
          f:name: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
        k:{"name":"path-probe.plimsoll.dev"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:caBundle: {}
            f:url: {}
          f:failurePolicy: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
    manager: plimsoll
    operation: Apply
    time: '2026-12-29T17:15:04Z'
  name: plimsoll
  uid: ea1c8d95-e6b3-41c3-9fe0-6bee0fc0d17a
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoekNDQVMyZ0F3SUJBZ0lRTFNWNmZPZHljS1dkQWJWL1d6dXZqREFLQmdncWhrak9QUVFEQWpBaE1SOHcKSFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwTlRBd01DQVhEVEkyTVRJeU9URTJNVFV3TUZvWQpEekl5TWpZeE1URXhNVGN4TlRBd1dqQWhNUjh3SFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwCk5UQXdNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVmaHNNdzhnenFDeDRtWmRrejlYOWY4RFMKT3hXTG1Db2RUMTZ1RUIwcFo1UjYwbjRVcGhVRU9mNktXZVZFVXd4aE1vWnBPTGdEUWg5a1NSSWdzQUE4NnFORgpNRU13SFFZRFZSME9CQllFRkdGTVltVElmZXROZVRMNWtTUHVKUXdNVlBEeU1CSUdBMVVkRXdFQi93UUlNQVlCCkFmOENBUUF3RGdZRFZSMFBBUUgvQkFRREFnSUVNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJUUR4emJRRnVrOWcKVXl1T1lzWXBZeWtrQmpBeGJvQjhhLy95dm0zdlZKQTZ0d0lnUklyNGh0Z2NqZEpSUVhGRExDbUhpL3h1T0wzYwpHRUNnbC9BdXA5YnlVR0E9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    url: https://127.0.0.1:24371/admission/guard
  failurePolicy: Ignore
  matchConditions:
  - expression: request.operation != 'DELETE' || (oldObject.status.phase == 'Running' && !has(oldObject.metadata.deletionTimestamp))
    name: running-pod-or-eviction
  matchPolicy: Equivalent
  name: guard.plimsoll.dev
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - default
  objectSelector: {}
  rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - pods
    scope: Namespaced
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - pods/eviction
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoekNDQVMyZ0F3SUJBZ0lRTFNWNmZPZHljS1dkQWJWL1d6dXZqREFLQmdncWhrak9QUVFEQWpBaE1SOHcKSFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwTlRBd01DQVhEVEkyTVRJeU9URTJNVFV3TUZvWQpEekl5TWpZeE1URXhNVGN4TlRBd1dqQWhNUjh3SFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwCk5UQXdNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVmaHNNdzhnenFDeDRtWmRrejlYOWY4RFMKT3hXTG1Db2RUMTZ1RUIwcFo1UjYwbjRVcGhVRU9mNktXZVZFVXd4aE1vWnBPTGdEUWg5a1NSSWdzQUE4NnFORgpNRU13SFFZRFZSME9CQllFRkdGTVltVElmZXROZVRMNWtTUHVKUXdNVlBEeU1CSUdBMVVkRXdFQi93UUlNQVlCCkFmOENBUUF3RGdZRFZSMFBBUUgvQkFRREFnSUVNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJUUR4emJRRnVrOWcKVXl1T1lzWXBZeWtrQmpBeGJvQjhhLy95dm0zdlZKQTZ0d0lnUklyNGh0Z2NqZEpSUVhGRExDbUhpL3h1T0wzYwpHRUNnbC9BdXA5YnlVR0E9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    url: https://127.0.0.1:24371/admission/overcommit-config
  failurePolicy: Ignore
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: spec-differs
  matchPolicy: Equivalent
  name: overcommit-config.plimsoll.dev
  namespaceSelector: {}
  objectSelector: {}
  rules:
  - apiGroups:
    - overcommit.katalyst.kubewharf.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - nodeovercommitconfigs
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoekNDQVMyZ0F3SUJBZ0lRTFNWNmZPZHljS1dkQWJWL1d6dXZqREFLQmdncWhrak9QUVFEQWpBaE1SOHcKSFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwTlRBd01DQVhEVEkyTVRJeU9URTJNVFV3TUZvWQpEekl5TWpZeE1URXhNVGN4TlRBd1dqQWhNUjh3SFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwCk5UQXdNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVmaHNNdzhnenFDeDRtWmRrejlYOWY4RFMKT3hXTG1Db2RUMTZ1RUIwcFo1UjYwbjRVcGhVRU9mNktXZVZFVXd4aE1vWnBPTGdEUWg5a1NSSWdzQUE4NnFORgpNRU13SFFZRFZSME9CQllFRkdGTVltVElmZXROZVRMNWtTUHVKUXdNVlBEeU1CSUdBMVVkRXdFQi93UUlNQVlCCkFmOENBUUF3RGdZRFZSMFBBUUgvQkFRREFnSUVNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJUUR4emJRRnVrOWcKVXl1T1lzWXBZeWtrQmpBeGJvQjhhLy95dm0zdlZKQTZ0d0lnUklyNGh0Z2NqZEpSUVhGRExDbUhpL3h1T0wzYwpHRUNnbC9BdXA5YnlVR0E9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    url: https://127.0.0.1:24371/admission/path-probe
  failurePolicy: Ignore
  matchPolicy: Equivalent
  name: path-probe.plimsoll.dev
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - plimsoll-system
  objectSelector:
    matchLabels:
      plimsoll.dev/path-probe: 06c5e991ca059873
  rules:
  - apiGroups:
    - coordination.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - leases
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  creationTimestamp: '2026-12-29T17:15:04Z'
  generation: 1
  managedFields:
  - apiVersion: admissionregistration.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:webhooks:
        k:{"name":"node-size.plimsoll.dev"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:caBundle: {}
            f:url: {}
          f:failurePolicy: {}
          f:matchConditions:
            k:{"name":"not-plimsoll"}:
              .: {}
              f:expression: {}
              f:name: {}
            k:{"name":"size-or-record-differs"}:
              .: {}
              f:expression: {}
              f:name: {}
          f:name: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
        k:{"name":"path-probe.plimsoll.dev"}:
          .: {}
          f:admissionReviewVersions: {}
          f:clientConfig:
            f:caBundle: {}
            f:url: {}
          f:failurePolicy: {}
          f:name: {}
          f:namespaceSelector: {}
          f:objectSelector: {}
          f:rules: {}
          f:sideEffects: {}
          f:timeoutSeconds: {}
    manager: plimsoll
    operation: Apply
    time: '2026-12-29T17:15:04Z'
  name: plimsoll
  uid: 439ae738-7548-4492-9bcd-2e30695a6727
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoekNDQVMyZ0F3SUJBZ0lRTFNWNmZPZHljS1dkQWJWL1d6dXZqREFLQmdncWhrak9QUVFEQWpBaE1SOHcKSFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwTlRBd01DQVhEVEkyTVRJeU9URTJNVFV3TUZvWQpEekl5TWpZeE1URXhNVGN4TlRBd1dqQWhNUjh3SFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwCk5UQXdNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVmaHNNdzhnenFDeDRtWmRrejlYOWY4RFMKT3hXTG1Db2RUMTZ1RUIwcFo1UjYwbjRVcGhVRU9mNktXZVZFVXd4aE1vWnBPTGdEUWg5a1NSSWdzQUE4NnFORgpNRU13SFFZRFZSME9CQllFRkdGTVltVElmZXROZVRMNWtTUHVKUXdNVlBEeU1CSUdBMVVkRXdFQi93UUlNQVlCCkFmOENBUUF3RGdZRFZSMFBBUUgvQkFRREFnSUVNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJUUR4emJRRnVrOWcKVXl1T1lzWXBZeWtrQmpBeGJvQjhhLy95dm0zdlZKQTZ0d0lnUklyNGh0Z2NqZEpSUVhGRExDbUhpL3h1T0wzYwpHRUNnbC9BdXA5YnlVR0E9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    url: https://127.0.0.1:24371/admission/node-size
  failurePolicy: Ignore
  matchConditions:
  - expression: '!has(request.options) || !has(request.options.fieldManager) || request.options.fieldManager != ''plimsoll'''
    name: not-plimsoll
  - expression: object.?status.?capacity != oldObject.?status.?capacity || object.?status.?allocatable != oldObject.?status.?allocatable || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: size-or-record-differs
  matchPolicy: Equivalent
  name: node-size.plimsoll.dev
  namespaceSelector: {}
  objectSelector:
    matchExpressions:
    - key: plimsoll.dev/overcommitted
      operator: Exists
  reinvocationPolicy: Never
  rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - nodes/status
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 7
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJoekNDQVMyZ0F3SUJBZ0lRTFNWNmZPZHljS1dkQWJWL1d6dXZqREFLQmdncWhrak9QUVFEQWpBaE1SOHcKSFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwTlRBd01DQVhEVEkyTVRJeU9URTJNVFV3TUZvWQpEekl5TWpZeE1URXhNVGN4TlRBd1dqQWhNUjh3SFFZRFZRUUREQlp3YkdsdGMyOXNiQzFqWVMweE56azROVFkwCk5UQXdNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVmaHNNdzhnenFDeDRtWmRrejlYOWY4RFMKT3hXTG1Db2RUMTZ1RUIwcFo1UjYwbjRVcGhVRU9mNktXZVZFVXd4aE1vWnBPTGdEUWg5a1NSSWdzQUE4NnFORgpNRU13SFFZRFZSME9CQllFRkdGTVltVElmZXROZVRMNWtTUHVKUXdNVlBEeU1CSUdBMVVkRXdFQi93UUlNQVlCCkFmOENBUUF3RGdZRFZSMFBBUUgvQkFRREFnSUVNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJUUR4emJRRnVrOWcKVXl1T1lzWXBZeWtrQmpBeGJvQjhhLy95dm0zdlZKQTZ0d0lnUklyNGh0Z2NqZEpSUVhGRExDbUhpL3h1T0wzYwpHRUNnbC9BdXA5YnlVR0E9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
    url: https://127.0.0.1:24371/admission/path-probe
  failurePolicy: Ignore
  matchPolicy: Equivalent
  name: path-probe.plimsoll.dev
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - plimsoll-system
  objectSelector:
    matchLabels:
      plimsoll.dev/path-probe: cfb329100339083d
  reinvocationPolicy: Never
  rules:
  - apiGroups:
    - coordination.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - leases
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  creationTimestamp: '2026-12-29T17:15:03Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: plimsoll
  name: plimsoll-node-size
  uid: b6567d42-e15c-4f39-b0a1-40fd31401314
spec:
  failurePolicy: Ignore
  matchConditions:
  - expression: '!has(request.options) || !has(request.options.fieldManager) || request.options.fieldManager != ''plimsoll'''
    name: not-plimsoll
  - expression: "('plimsoll.dev/real-capacity-cpu' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_capacity_cpu' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-capacity-cpu'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_capacity_cpu']\n  && quantity(string(dyn(object.status.capacity['cpu']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-capacity-cpu'])) == 0)\n|| ('plimsoll.dev/real-allocatable-cpu' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_allocatable_cpu' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-allocatable-cpu'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_allocatable_cpu']\n  && quantity(string(dyn(object.status.allocatable['cpu']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-allocatable-cpu'])) == 0)\n|| ('plimsoll.dev/real-capacity-memory' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_capacity_memory' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-capacity-memory'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_capacity_memory']\n  && quantity(string(dyn(object.status.capacity['memory']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-capacity-memory'])) == 0)\n|| ('plimsoll.dev/real-allocatable-memory' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_allocatable_memory' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-allocatable-memory'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_allocatable_memory']\n  && quantity(string(dyn(object.status.allocatable['memory']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-allocatable-memory'])) == 0)"
    name: carries-an-original
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
      - key: plimsoll.dev/overcommitted
        operator: Exists
    resourceRules:
    - apiGroups:
      - ''
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - nodes/status
      scope: Cluster
  mutations:
  - jsonPatch:
      expression: "('plimsoll.dev/real-capacity-cpu' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_capacity_cpu' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-capacity-cpu'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_capacity_cpu']\n  && quantity(string(dyn(object.status.capacity['cpu']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-capacity-cpu'])) == 0)\n? [JSONPatch{op: 'replace', path: '/status/capacity/cpu', value: oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_capacity_cpu']}]\n: []"
    patchType: JSONPatch
  - jsonPatch:
      expression: "('plimsoll.dev/real-allocatable-cpu' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_allocatable_cpu' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-allocatable-cpu'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_allocatable_cpu']\n  && quantity(string(dyn(object.status.allocatable['cpu']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-allocatable-cpu'])) == 0)\n? [JSONPatch{op: 'replace', path: '/status/allocatable/cpu', value: oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_allocatable_cpu']}]\n: []"
    patchType: JSONPatch
  - jsonPatch:
      expression: "('plimsoll.dev/real-capacity-memory' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_capacity_memory' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-capacity-memory'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_capacity_memory']\n  && quantity(string(dyn(object.status.capacity['memory']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-capacity-memory'])) == 0)\n? [JSONPatch{op: 'replace', path: '/status/capacity/memory', value: oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_capacity_memory']}]\n: []"
    patchType: JSONPatch
  - jsonPatch:
      expression: "('plimsoll.dev/real-allocatable-memory' in oldObject.metadata.annotations && 'katalyst.kubewharf.io/overcommit_allocatable_memory' in oldObject.metadata.annotations\n  && oldObject.metadata.annotations['plimsoll.dev/real-allocatable-memory'] != oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_allocatable_memory']\n  && quantity(string(dyn(object.status.allocatable['memory']))).compareTo(quantity(oldObject.metadata.annotations['plimsoll.dev/real-allocatable-memory'])) == 0)\n? [JSONPatch{op: 'replace', path: '/status/allocatable/memory', value: oldObject.metadata.annotations['katalyst.kubewharf.io/overcommit_allocatable_memory']}]\n: []"
    patchType: JSONPatch
  - jsonPatch:
      expression: "!has(object.status.conditions) || !has(oldObject.status.conditions)\n|| size(object.status.conditions) != size(oldObject.status.conditions)\n|| !object.status.conditions.all(i, next, [oldObject.status.conditions[i]].all(last,\n  next.type == last.type && next.status == last.status\n  && next.?reason == last.?reason && next.?message == last.?message\n  && next.?lastTransitionTime == last.?lastTransitionTime\n  && (next.?lastHeartbeatTime == last.?lastHeartbeatTime\n    || [next, last].all(c, has(c.lastHeartbeatTime) && dyn(c.lastHeartbeatTime) != null)\n    && [timestamp(dyn(next.lastHeartbeatTime)) - timestamp(dyn(last.lastHeartbeatTime))].all(age,\n      age >= duration('0s') && age < duration('300s')))))\n? []\n: [JSONPatch{op: 'replace', path: '/status/conditions', value: oldObject.status.conditions}]"
    patchType: JSONPatch
  - jsonPatch:
      expression: 'object.status == oldObject.status && has(dyn(oldObject.metadata).managedFields)

        && object.metadata.?labels == oldObject.metadata.?labels

        && object.metadata.?annotations == oldObject.metadata.?annotations

        ? [JSONPatch{op: ''add'', path: ''/metadata/managedFields'', value: dyn(oldObject.metadata).managedFields}]

        : []'
    patchType: JSONPatch
  reinvocationPolicy: Never
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  creationTimestamp: '2026-12-29T17:15:03Z'
  generation: 1
  labels:
    app.kubernetes.io/managed-by: plimsoll
  name: plimsoll-node-size
  uid: c07d6390-81b9-415c-998b-bb52d35ae026
spec:
  policyName: plimsoll-node-size
