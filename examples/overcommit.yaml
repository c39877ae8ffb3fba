# Two pools. A node joins one with:
#   kubectl label node NAME katalyst.kubewharf.io/overcommit_node_pool=fixed
#
# These nodes advertise twice their CPU and a quarter more memory, whatever their load.
apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
kind: NodeOvercommitConfig
metadata:
  name: fixed
spec:
  nodeOvercommitSelectorVal: fixed
  resourceOvercommitRatio:
    cpu: "2"
    memory: "1.25"
---
# Each of these starts at 1.5 times its CPU, and then finds the ratio at which it would peak at 80 % when full.
apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
kind: NodeOvercommitConfig
metadata:
  name: follow-load
spec:
  nodeOvercommitSelectorVal: follow-load
  resourceOvercommitRatio:
    cpu: "1.5"
  dynamic:
    maxRatio: {cpu: "4", memory: "1.5"}
    targetLoad: {cpu: 80, memory: 70}
---
# Asks for 12 CPUs and uses a quarter of that, so it fits on one 8-CPU node of the pool "fixed".
apiVersion: apps/v1
kind: Deployment
metadata:
  name: idler
  namespace: default
spec:
  replicas: 3
  selector:
    matchLabels: {app: idler}
  template:
    metadata:
      labels: {app: idler}
      annotations:
        sandbox.plimsoll.dev/cpu-usage: "1"
    spec:
      nodeSelector:
        katalyst.kubewharf.io/overcommit_node_pool: fixed
      containers:
        - name: idler
          image: idler.example/idler:1
          resources:
            requests: {cpu: "4", memory: 1Gi}
