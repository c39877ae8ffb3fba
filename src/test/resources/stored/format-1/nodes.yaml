apiVersion: v1
kind: Node
metadata:
  annotations:
    sandbox.plimsoll.dev/cpu: '8'
    sandbox.plimsoll.dev/memory: 32Gi
  creationTimestamp: '2026-12-29T17:14:45Z'
  labels:
    gpu: 'true'
    kubernetes.io/hostname: cool-1
    kubernetes.io/os: linux
  name: cool-1
  uid: d383f337-57df-4141-a022-8ad1d545b80e
spec: {}
status:
  addresses:
  - address: cool-1
    type: Hostname
  allocatable:
    cpu: '8'
    memory: 32Gi
    pods: '110'
  capacity:
    cpu: '8'
    memory: 32Gi
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-12-29T17:14:45Z'
    lastTransitionTime: '2026-12-29T17:14:45Z'
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ''
    bootID: ''
    containerRuntimeVersion: ''
    kernelVersion: ''
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: ''
    operatingSystem: linux
    osImage: ''
    systemUUID: ''
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    sandbox.plimsoll.dev/cpu: '8'
    sandbox.plimsoll.dev/memory: 32Gi
  creationTimestamp: '2026-12-29T17:14:45Z'
  labels:
    kubernetes.io/hostname: cool-2
    kubernetes.io/os: linux
  name: cool-2
  uid: d9795d27-301f-48d1-8c36-a514ca4f2cc2
spec: {}
status:
  addresses:
  - address: cool-2
    type: Hostname
  allocatable:
    cpu: '8'
    memory: 32Gi
    pods: '110'
  capacity:
    cpu: '8'
    memory: 32Gi
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-12-29T17:14:45Z'
    lastTransitionTime: '2026-12-29T17:14:45Z'
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ''
    bootID: ''
    containerRuntimeVersion: ''
    kernelVersion: ''
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: ''
    operatingSystem: linux
    osImage: ''
    systemUUID: ''
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    katalyst.kubewharf.io/cpu_overcommit_ratio: '2.49'
    katalyst.kubewharf.io/memory_overcommit_ratio: '1'
    katalyst.kubewharf.io/original_allocatable_cpu: '8'
    katalyst.kubewharf.io/original_allocatable_memory: 32Gi
    katalyst.kubewharf.io/original_capacity_cpu: '8'
    katalyst.kubewharf.io/original_capacity_memory: 32Gi
    katalyst.kubewharf.io/overcommit_allocatable_cpu: 19920m
    katalyst.kubewharf.io/overcommit_allocatable_memory: 32Gi
    katalyst.kubewharf.io/overcommit_capacity_cpu: 19920m
    katalyst.kubewharf.io/overcommit_capacity_memory: 32Gi
    plimsoll.dev/cpu-dynamic-ratio: '2.49'
    plimsoll.dev/cpu-ratio: '2.49'
    plimsoll.dev/cpu-ratio-reason: 'Load: use peaks at 28% of requests, so a target of 80% supports 2.9; rising in steps'
    plimsoll.dev/former-sizes: capacity_cpu=19120@1798564533,capacity_cpu=17440@1798564530,capacity_cpu=15920@1798564525,capacity_cpu=14480@1798564521,capacity_cpu=13200@1798564517,capacity_cpu=12000@1798564512,allocatable_cpu=19120@1798564533,allocatable_cpu=17440@1798564530,allocatable_cpu=15920@1798564525,allocatable_cpu=14480@1798564521,allocatable_cpu=13200@1798564517,allocatable_cpu=12000@1798564512
    plimsoll.dev/memory-dynamic-ratio: '1'
    plimsoll.dev/memory-ratio: '1'
    plimsoll.dev/memory-ratio-reason: 'Load: use peaks at 66% of requests, so a target of 70% supports 1.06'
    plimsoll.dev/real-allocatable-cpu: '8'
    plimsoll.dev/real-allocatable-memory: 32Gi
    plimsoll.dev/real-capacity-cpu: '8'
    plimsoll.dev/real-capacity-memory: 32Gi
    sandbox.plimsoll.dev/cpu: '8'
    sandbox.plimsoll.dev/memory: 32Gi
  creationTimestamp: '2026-12-29T17:14:45Z'
  labels:
    katalyst.kubewharf.io/overcommit_node_pool: follow-load
    kubernetes.io/hostname: dynamic
    kubernetes.io/os: linux
    plimsoll.dev/overcommitted: 'true'
  name: dynamic
  uid: ba1455ef-4886-4233-9d53-05c94aac6276
spec: {}
status:
  addresses:
  - address: dynamic
    type: Hostname
  allocatable:
    cpu: 19920m
    memory: 32Gi
    pods: '110'
  capacity:
    cpu: 19920m
    memory: 32Gi
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-12-29T17:14:45Z'
    lastTransitionTime: '2026-12-29T17:14:45Z'
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ''
    bootID: ''
    containerRuntimeVersion: ''
    kernelVersion: ''
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: ''
    operatingSystem: linux
    osImage: ''
    systemUUID: ''
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    katalyst.kubewharf.io/cpu_overcommit_ratio: '2'
    katalyst.kubewharf.io/memory_overcommit_ratio: '1.25'
    katalyst.kubewharf.io/original_allocatable_cpu: '8'
    katalyst.kubewharf.io/original_allocatable_memory: 32Gi
    katalyst.kubewharf.io/original_capacity_cpu: '8'
    katalyst.kubewharf.io/original_capacity_memory: 32Gi
    katalyst.kubewharf.io/overcommit_allocatable_cpu: '16'
    katalyst.kubewharf.io/overcommit_allocatable_memory: 40Gi
    katalyst.kubewharf.io/overcommit_capacity_cpu: '16'
    katalyst.kubewharf.io/overcommit_capacity_memory: 40Gi
    plimsoll.dev/cpu-ratio: '2'
    plimsoll.dev/cpu-ratio-reason: 'Configured: set by fixed'
    plimsoll.dev/memory-ratio: '1.25'
    plimsoll.dev/memory-ratio-reason: 'Configured: set by fixed'
    plimsoll.dev/real-allocatable-cpu: '8'
    plimsoll.dev/real-allocatable-memory: 32Gi
    plimsoll.dev/real-capacity-cpu: '8'
    plimsoll.dev/real-capacity-memory: 32Gi
    sandbox.plimsoll.dev/cpu: '8'
    sandbox.plimsoll.dev/memory: 32Gi
  creationTimestamp: '2026-12-29T17:14:45Z'
  labels:
    katalyst.kubewharf.io/overcommit_node_pool: fixed
    kubernetes.io/hostname: fixed
    kubernetes.io/os: linux
    plimsoll.dev/overcommitted: 'true'
  name: fixed
  uid: 67e79064-4eee-4bf2-a569-e81d43021d9a
spec: {}
status:
  addresses:
  - address: fixed
    type: Hostname
  allocatable:
    cpu: '16'
    memory: 40Gi
    pods: '110'
  capacity:
    cpu: '16'
    memory: 40Gi
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-12-29T17:14:45Z'
    lastTransitionTime: '2026-12-29T17:14:45Z'
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ''
    bootID: ''
    containerRuntimeVersion: ''
    kernelVersion: ''
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: ''
    operatingSystem: linux
    osImage: ''
    systemUUID: ''
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    plimsoll.dev/labels: cool-nodes=violating,telemetry.aware.scheduling.cool-nodes/load=high
    sandbox.plimsoll.dev/cpu: '8'
    sandbox.plimsoll.dev/memory: 32Gi
  creationTimestamp: '2026-12-29T17:14:45Z'
  labels:
    cool-nodes: violating
    kubernetes.io/hostname: hot
    kubernetes.io/os: linux
    telemetry.aware.scheduling.cool-nodes/load: high
  name: hot
  uid: a8265871-253e-4f37-8e50-2ddabb0790a5
spec:
  taints:
  - effect: NoSchedule
    key: plimsoll.dev/hot
status:
  addresses:
  - address: hot
    type: Hostname
  allocatable:
    cpu: '8'
    memory: 32Gi
    pods: '110'
  capacity:
    cpu: '8'
    memory: 32Gi
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-12-29T17:14:45Z'
    lastTransitionTime: '2026-12-29T17:14:45Z'
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ''
    bootID: ''
    containerRuntimeVersion: ''
    kernelVersion: ''
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: ''
    operatingSystem: linux
    osImage: ''
    systemUUID: ''
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    katalyst.kubewharf.io/cpu_overcommit_ratio: '1.25'
    katalyst.kubewharf.io/memory_overcommit_ratio: '1'
    katalyst.kubewharf.io/original_allocatable_cpu: '8'
    katalyst.kubewharf.io/original_allocatable_memory: 32Gi
    katalyst.kubewharf.io/original_capacity_cpu: '8'
    katalyst.kubewharf.io/original_capacity_memory: 32Gi
    katalyst.kubewharf.io/overcommit_allocatable_cpu: '14'
    katalyst.kubewharf.io/overcommit_allocatable_memory: 32Gi
    katalyst.kubewharf.io/overcommit_capacity_cpu: '14'
    katalyst.kubewharf.io/overcommit_capacity_memory: 32Gi
    plimsoll.dev/cpu-ratio: '1.25'
    plimsoll.dev/cpu-ratio-reason: 'Configured: set by lowered'
    plimsoll.dev/former-sizes: capacity_cpu=16000@1798564511,allocatable_cpu=16000@1798564511
    plimsoll.dev/memory-ratio: '1'
    plimsoll.dev/memory-ratio-reason: 'Configured: set by lowered'
    plimsoll.dev/real-allocatable-cpu: '8'
    plimsoll.dev/real-allocatable-memory: 32Gi
    plimsoll.dev/real-capacity-cpu: '8'
    plimsoll.dev/real-capacity-memory: 32Gi
    sandbox.plimsoll.dev/cpu: '8'
    sandbox.plimsoll.dev/memory: 32Gi
  creationTimestamp: '2026-12-29T17:14:45Z'
  labels:
    katalyst.kubewharf.io/overcommit_node_pool: lowered
    kubernetes.io/hostname: over-target
    kubernetes.io/os: linux
    plimsoll.dev/overcommitted: 'true'
  name: over-target
  uid: 3e1be859-5190-4eea-87f7-a739d237c319
spec:
  taints:
  - effect: NoSchedule
    key: plimsoll.dev/over-target
status:
  addresses:
  - address: over-target
    type: Hostname
  allocatable:
    cpu: '14'
    memory: 32Gi
    pods: '110'
  capacity:
    cpu: '14'
    memory: 32Gi
    pods: '110'
  conditions:
  - lastHeartbeatTime: '2026-12-29T17:14:45Z'
    lastTransitionTime: '2026-12-29T17:14:45Z'
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ''
    bootID: ''
    containerRuntimeVersion: ''
    kernelVersion: ''
    kubeProxyVersion: ''
    kubeletVersion: v1.34.3
    machineID: ''
    operatingSystem: linux
    osImage: ''
    systemUUID: ''
