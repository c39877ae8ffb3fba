apiVersion: v1
kind: Pod
metadata:
  annotations:
    plimsoll.dev/draining-label-before: 'false'
    plimsoll.dev/first-deletion-attempt: '2026-12-29T17:15:12.736Z'
    plimsoll.dev/last-deletion-attempt: '2026-12-29T17:15:12.736Z'
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  labels:
    app: worker
    plimsoll.dev/draining: 'true'
  name: worker
  namespace: default
  uid: a77918e6-c7b5-499a-8736-e1000aa67730
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources: {}
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: cool-1
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:14:47Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:14:47Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:14:47Z'
    status: 'True'
    type: Ready
  containerStatuses:
  - image: example.invalid/app
    imageID: ''
    lastState: {}
    name: main
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: '2026-12-29T17:14:47Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: BestEffort
  startTime: '2026-12-29T17:14:47Z'
---
apiVersion: plimsoll.dev/v1alpha1
kind: DeletionGuard
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: workers
  namespace: default
  uid: a6c2bd0a-2f90-4115-82f6-ef13325d5a83
spec:
  maxWait: 1h
  onUnknown: Deny
  probe:
    format: Prometheus
    metric: jobs_in_flight
    port: metrics
  selector:
    matchLabels:
      app: worker
  settleFor: 0s
status:
  conditions:
  - lastTransitionTime: '2026-12-29T17:15:07Z'
    message: deletions and evictions of the selected pods are checked
    observedGeneration: 1
    reason: Guarding
    status: 'True'
    type: Ready
  drainingPods: 1
  guardedPods: 1
  observedGeneration: 1
