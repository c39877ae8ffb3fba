apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: plimsoll
value: 1000000000
description: Above every workload, because the scheduler and the API server call Plimsoll when nodes are fullest.
