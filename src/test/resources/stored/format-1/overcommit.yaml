apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
kind: NodeOvercommitConfig
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: fixed
  uid: e92c13b5-5a8d-4eb8-b08c-d4cb98637d6a
spec:
  nodeOvercommitSelectorVal: fixed
  resourceOvercommitRatio:
    cpu: '2'
    memory: '1.25'
status:
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: its nodes follow it
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: the API server reaches the webhook
    observedGeneration: 1
    reason: WebhookReachable
    status: 'True'
    type: WebhookReachable
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: no node is held above its target
    observedGeneration: 1
    reason: AtTarget
    status: 'False'
    type: OverTarget
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: no sign of an autoscaler
    observedGeneration: 1
    reason: NoAutoscalerSeen
    status: 'False'
    type: Autoscaled
  cpu:
    gained: '8'
    limitedBy:
      Configured: 1
    ratio: '2'
  matchedNodeList:
  - fixed
  memory:
    gained: 8192Mi
    limitedBy:
      Configured: 1
    ratio: '1.25'
  nodes: 1
  observedGeneration: 1
---
apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
kind: NodeOvercommitConfig
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: follow-load
  uid: 93922a8d-9fc4-4a15-ae7b-d48a9ead9ffe
spec:
  dynamic:
    maxRatio:
      cpu: '4'
      memory: '1.5'
    targetLoad:
      cpu: 80
      memory: 70
  nodeOvercommitSelectorVal: follow-load
  resourceOvercommitRatio:
    cpu: '1.5'
status:
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: its nodes follow it
    observedGeneration: 1
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: the API server reaches the webhook
    observedGeneration: 1
    reason: WebhookReachable
    status: 'True'
    type: WebhookReachable
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: no node is held above its target
    observedGeneration: 1
    reason: AtTarget
    status: 'False'
    type: OverTarget
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: no sign of an autoscaler
    observedGeneration: 1
    reason: NoAutoscalerSeen
    status: 'False'
    type: Autoscaled
  cpu:
    gained: 11920m
    limitedBy:
      Load: 1
    ratio: '2.49'
  matchedNodeList:
  - dynamic
  memory:
    gained: 0Mi
    limitedBy:
      Load: 1
    ratio: '1'
  nodes: 1
  observedGeneration: 1
---
apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
kind: NodeOvercommitConfig
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 2
  name: lowered
  uid: da0c0fff-5228-4639-af24-95f0746bdd25
spec:
  nodeOvercommitSelectorVal: lowered
  resourceOvercommitRatio:
    cpu: '1.25'
status:
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: its nodes follow it
    observedGeneration: 2
    reason: InForce
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: the API server reaches the webhook
    observedGeneration: 2
    reason: WebhookReachable
    status: 'True'
    type: WebhookReachable
  - lastTransitionTime: '2026-12-29T17:15:09Z'
    message: 'held above the target until pods leave: over-target'
    observedGeneration: 2
    reason: HeldByPods
    status: 'True'
    type: OverTarget
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: no sign of an autoscaler
    observedGeneration: 2
    reason: NoAutoscalerSeen
    status: 'False'
    type: Autoscaled
  cpu:
    gained: '6'
    limitedBy:
      Configured: 1
    ratio: '1.25'
  heldNodeList:
  - over-target
  matchedNodeList:
  - over-target
  memory:
    gained: 0Mi
    limitedBy:
      Configured: 1
    ratio: '1'
  nodes: 1
  observedGeneration: 2
