apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  labels:
    app: api
    pod-template-hash: abc
    telemetry-policy: cool-nodes
  name: api-2
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    controller: true
    kind: ReplicaSet
    name: api-abc
    uid: c4aa3bea-feb4-351c-9e65-c3c73a5a02e7
  uid: abdf3769-54e4-41f7-87f0-351878df170d
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: 250m
        memory: 256Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: cool-2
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
  qosClass: Burstable
  startTime: '2026-12-29T17:14:47Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:15:11Z'
  generation: 1
  labels:
    app: api
    pod-template-hash: abc
    telemetry-policy: cool-nodes
  name: api-3
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    controller: true
    kind: ReplicaSet
    name: api-abc
    uid: c4aa3bea-feb4-351c-9e65-c3c73a5a02e7
  uid: 11ea9b13-636c-4409-8d03-ba24d7d0d96a
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: 250m
        memory: 256Mi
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
    lastTransitionTime: '2026-12-29T17:15:11Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:11Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:11Z'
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
        startedAt: '2026-12-29T17:15:11Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: '2026-12-29T17:15:11Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    sandbox.plimsoll.dev/cpu-usage: '1'
    sandbox.plimsoll.dev/memory-usage: 1Gi
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  name: dynamic-1
  namespace: default
  uid: 5552e1bc-a814-4a6e-b569-9c4ddc00edfb
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: '6'
        memory: 4Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: dynamic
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
  qosClass: Burstable
  startTime: '2026-12-29T17:14:47Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:15:08Z'
  generation: 1
  name: large-1
  namespace: default
  uid: aeeda680-e1c0-4ba6-99fc-4bfeb14c07a2
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: '7'
        memory: 1Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: over-target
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
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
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
        startedAt: '2026-12-29T17:15:08Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: '2026-12-29T17:15:08Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:15:08Z'
  generation: 1
  name: large-2
  namespace: default
  uid: e96b5f18-2f77-44a5-b26a-6b860b468f6f
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: '7'
        memory: 1Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: over-target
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
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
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
        startedAt: '2026-12-29T17:15:08Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: '2026-12-29T17:15:08Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:15:08Z'
  generation: 1
  name: large-3
  namespace: default
  uid: f946e732-9375-48b0-b834-c8c53e90c3a7
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: '6'
        memory: 1Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: fixed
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
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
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
        startedAt: '2026-12-29T17:15:08Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: '2026-12-29T17:15:08Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:15:08Z'
  generation: 1
  name: large-4
  namespace: default
  uid: 5b968e3b-256e-4374-ab47-022dd403c29f
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: '6'
        memory: 1Gi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: fixed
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
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:08Z'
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
        startedAt: '2026-12-29T17:15:08Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: '2026-12-29T17:15:08Z'
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  generation: 1
  labels:
    app: web
    pod-template-hash: abc
    telemetry-policy: cool-nodes
  name: web-2
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    controller: true
    kind: ReplicaSet
    name: web-abc
    uid: c7cb8760-4ec3-37b2-8e73-592a4d23e68e
  uid: 05c2bb67-dff6-4367-96b9-ecd3edfc4205
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: 250m
        memory: 256Mi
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
  qosClass: Burstable
  startTime: '2026-12-29T17:14:47Z'
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    sandbox.plimsoll.dev/cpu-usage: '2'
    sandbox.plimsoll.dev/memory-usage: 256Mi
  creationTimestamp: '2026-12-29T17:15:11Z'
  generation: 1
  labels:
    app: web
    pod-template-hash: abc
    telemetry-policy: cool-nodes
  name: web-3
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    controller: true
    kind: ReplicaSet
    name: web-abc
    uid: c7cb8760-4ec3-37b2-8e73-592a4d23e68e
  uid: cc6c3881-abf9-4c93-8a89-aa677df0cda4
spec:
  containers:
  - image: example.invalid/app
    imagePullPolicy: Always
    name: main
    resources:
      requests:
        cpu: 250m
        memory: 256Mi
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  nodeName: hot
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
    lastTransitionTime: '2026-12-29T17:15:11Z'
    status: 'True'
    type: Initialized
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:11Z'
    status: 'True'
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: '2026-12-29T17:15:11Z'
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
        startedAt: '2026-12-29T17:15:11Z'
  hostIP: 127.0.0.1
  phase: Running
  podIP: 127.0.0.1
  podIPs:
  - ip: 127.0.0.1
  qosClass: Burstable
  startTime: '2026-12-29T17:15:11Z'
