apiVersion: telemetry.intel.com/v1alpha1
kind: TASPolicy
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: cool-nodes
  namespace: default
  uid: c07de3d1-18e5-4053-957d-e948a5af7ba4
spec:
  strategies:
    deschedule:
      rules:
      - metricname: node_cpu_percent
        operator: GreaterThan
        target: 85
    dontschedule:
      rules:
      - metricname: node_cpu_percent
        operator: GreaterThan
        target: 80
    labeling:
      rules:
      - labels:
        - load=high
        metricname: node_cpu_percent
        operator: GreaterThan
        target: 50
status:
  compliance: Violating
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:02Z'
    message: all of it applies
    observedGeneration: 1
    reason: Accepted
    status: 'True'
    type: Valid
  - lastTransitionTime: '2026-12-29T17:15:02Z'
    message: every node has fresh readings
    observedGeneration: 1
    reason: Fresh
    status: 'True'
    type: MetricsAvailable
  message: deschedule is violated by hot; dontschedule is violated by hot; labeling is violated by hot
  missingMetrics: []
  observedGeneration: 1
  violations:
  - count: 1
    nodes:
    - hot
    strategy: deschedule
  - count: 1
    nodes:
    - hot
    strategy: dontschedule
  - count: 1
    nodes:
    - hot
    strategy: labeling
---
apiVersion: telemetry.intel.com/v1alpha1
kind: TASPolicy
metadata:
  annotations:
    plimsoll.dev/taint: 'true'
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: taint-hot
  namespace: plimsoll-system
  uid: 947ba53b-1680-4a33-a55f-e7cbed678858
spec:
  strategies:
    dontschedule:
      rules:
      - metricname: node_cpu_percent
        operator: GreaterThan
        target: 80
status:
  compliance: Violating
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:02Z'
    message: all of it applies
    observedGeneration: 1
    reason: Accepted
    status: 'True'
    type: Valid
  - lastTransitionTime: '2026-12-29T17:15:02Z'
    message: every node has fresh readings
    observedGeneration: 1
    reason: Fresh
    status: 'True'
    type: MetricsAvailable
  message: dontschedule is violated by hot
  missingMetrics: []
  observedGeneration: 1
  violations:
  - count: 1
    nodes:
    - hot
    strategy: dontschedule
---
apiVersion: plimsoll.dev/v1alpha1
kind: Rebalancer
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: cool-nodes
  uid: f58c2451-b98f-489b-9d6f-0fb5d7a1715f
spec:
  hotFor: 1s
  maxPerMinute: 10
  policy:
    name: cool-nodes
    namespace: default
status:
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:02Z'
    message: the policy and its readings can be used
    observedGeneration: 1
    reason: Watching
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-12-29T17:15:40Z'
    message: 'the brake is on: paused by hand: release 4.2'
    observedGeneration: 1
    reason: BrakeOn
    status: 'False'
    type: Active
  hotNodes: 1
  moves:
  - evictedAt: '2026-12-29T17:15:10.417Z'
    excess: 30.5
    goneAt: '2026-12-29T17:15:11.875Z'
    node: hot
    pod: default/web-1
    replacement: default/web-3
    replicas: 2
    result: Bounced
    resultAt: '2026-12-29T17:15:11.875Z'
    uid: 1cc21804-ff9e-4197-9573-adb542bf1611
    workload: Deployment default/web
  - evictedAt: '2026-12-29T17:15:10.796Z'
    excess: 30.5
    goneAt: '2026-12-29T17:15:11.875Z'
    node: hot
    pod: default/api-1
    replacement: default/api-3
    replicas: 2
    result: Helped
    resultAt: '2026-12-29T17:15:11.875Z'
    uid: 77dae265-95e9-4eb3-8592-1084079bbf40
    workload: Deployment default/api
  nodes:
  - name: hot
    staying:
    - count: 1
      message: 'the brake is on: paused by hand: release 4.2'
      pods:
      - default/web-3
      reason: BrakeOn
  observedGeneration: 1
