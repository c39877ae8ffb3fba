apiVersion: lib.projectsveltos.io/v1beta1
kind: Classifier
metadata:
  creationTimestamp: '2026-12-29T17:14:45Z'
  finalizers:
  - classifierfinalizer.projectsveltos.io
  generation: 1
  name: has-gpus
  uid: e959020e-bf69-4f54-bac5-b6b1c1a6e715
spec:
  classifierLabels:
  - key: gpus
    value: present
  deployedResourceConstraint:
    resourceSelectors:
    - group: ''
      kind: Node
      labelFilters:
      - key: gpu
        operation: Equal
        value: 'true'
      version: v1
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: HealthCheck
metadata:
  creationTimestamp: '2026-12-29T17:14:45Z'
  finalizers:
  - healthcheck.finalizer.projectsveltos.io
  generation: 1
  labels:
    plimsoll.dev/brake: 'true'
  name: nodes-ready
  uid: 6858e49b-7957-42e8-af8b-1d8b9e81c91f
spec:
  collectResources: false
  evaluateHealth: "function evaluate()\n  local entries = {}\n  for _, node in ipairs(resources) do\n    local entry = {resource = node, status = \"Degraded\", message = \"its kubelet is not ready\"}\n    for _, condition in ipairs(node.status.conditions or {}) do\n      if condition.type == \"Ready\" and condition.status == \"True\" then\n        entry = {resource = node, status = \"Healthy\"}\n      end\n    end\n    table.insert(entries, entry)\n  end\n  return {resources = entries}\nend\n"
  evaluateIndependently: true
  resourceSelectors:
  - group: ''
    kind: Node
    version: v1
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: EventSource
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  finalizers:
  - eventsource.finalizer.projectsveltos.io
  generation: 1
  name: public-services
  uid: d797aa6b-d1f4-41ff-9a0a-bbe3d9682905
spec:
  collectResources: true
  resourceSelectors:
  - evaluate: "function evaluate()\n  return {matching = obj.spec.type == \"LoadBalancer\"}\nend\n"
    group: ''
    kind: Service
    version: v1
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: ClassifierReport
metadata:
  annotations:
    plimsoll.dev/policy-revision: e959020e-bf69-4f54-bac5-b6b1c1a6e715/1
  creationTimestamp: '2026-12-29T17:15:02Z'
  generation: 1
  labels:
    projectsveltos.io/classifier-name: has-gpus
  name: has-gpus
  namespace: plimsoll-system
  uid: a1df513a-84d9-400b-8047-a2f3b92d7c62
spec:
  classifierName: has-gpus
  clusterName: ''
  clusterNamespace: ''
  clusterType: ''
  match: true
status:
  phase: WaitingForDelivery
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: HealthCheckReport
metadata:
  annotations:
    plimsoll.dev/policy-revision: 6858e49b-7957-42e8-af8b-1d8b9e81c91f/1
  creationTimestamp: '2026-12-29T17:15:03Z'
  generation: 1
  labels:
    projectsveltos.io/healthcheck-name: nodes-ready
  name: nodes-ready
  namespace: plimsoll-system
  uid: 10e97545-74c0-435c-b43b-a50e1ea0c868
spec:
  clusterName: ''
  clusterNamespace: ''
  clusterType: ''
  healthCheckName: nodes-ready
  resourceStatuses:
  - healthStatus: Healthy
    objectRef:
      apiVersion: v1
      kind: Node
      name: cool-1
  - healthStatus: Healthy
    objectRef:
      apiVersion: v1
      kind: Node
      name: cool-2
  - healthStatus: Healthy
    objectRef:
      apiVersion: v1
      kind: Node
      name: dynamic
  - healthStatus: Healthy
    objectRef:
      apiVersion: v1
      kind: Node
      name: fixed
  - healthStatus: Healthy
    objectRef:
      apiVersion: v1
      kind: Node
      name: hot
  - healthStatus: Healthy
    objectRef:
      apiVersion: v1
      kind: Node
      name: over-target
status:
  phase: WaitingForDelivery
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: EventReport
metadata:
  annotations:
    plimsoll.dev/policy-revision: d797aa6b-d1f4-41ff-9a0a-bbe3d9682905/1
  creationTimestamp: '2026-12-29T17:15:03Z'
  generation: 1
  labels:
    projectsveltos.io/eventsource-name: public-services
  name: public-services
  namespace: plimsoll-system
  uid: c6d7d3e1-a336-4125-b255-aa763d99d54a
spec:
  clusterName: ''
  clusterNamespace: ''
  clusterType: ''
  eventSourceName: public-services
  matchingResources:
  - apiVersion: v1
    kind: Service
    name: public
    namespace: default
  resources: eyJhcGlWZXJzaW9uIjoidjEiLCJraW5kIjoiU2VydmljZSIsIm1ldGFkYXRhIjp7ImNyZWF0aW9uVGltZXN0YW1wIjoiMjAyNi0xMi0yOVQxNzoxNDo0NloiLCJtYW5hZ2VkRmllbGRzIjpbeyJhcGlWZXJzaW9uIjoidjEiLCJmaWVsZHNUeXBlIjoiRmllbGRzVjEiLCJmaWVsZHNWMSI6eyJmOnNwZWMiOnsiZjpwb3J0cyI6eyJrOntcInBvcnRcIjo4MCxcInByb3RvY29sXCI6XCJUQ1BcIn0iOnsiLiI6e30sImY6cG9ydCI6e319fSwiZjp0eXBlIjp7fX19LCJtYW5hZ2VyIjoic2FuZGJveCIsIm9wZXJhdGlvbiI6IkFwcGx5IiwidGltZSI6IjIwMjYtMTItMjlUMTc6MTQ6NDZaIn1dLCJuYW1lIjoicHVibGljIiwibmFtZXNwYWNlIjoiZGVmYXVsdCIsInJlc291cmNlVmVyc2lvbiI6IjMxMSIsInVpZCI6IjE1MmNjZjhjLWMxMWYtNDI5Yy1iNTI0LTRjOThiNWVmNjRiNyJ9LCJzcGVjIjp7ImFsbG9jYXRlTG9hZEJhbGFuY2VyTm9kZVBvcnRzIjp0cnVlLCJjbHVzdGVySVAiOiIxMC45Ni4yMjAuMTA4IiwiY2x1c3RlcklQcyI6WyIxMC45Ni4yMjAuMTA4Il0sImV4dGVybmFsVHJhZmZpY1BvbGljeSI6IkNsdXN0ZXIiLCJpbnRlcm5hbFRyYWZmaWNQb2xpY3kiOiJDbHVzdGVyIiwiaXBGYW1pbGllcyI6WyJJUHY0Il0sImlwRmFtaWx5UG9saWN5IjoiU2luZ2xlU3RhY2siLCJwb3J0cyI6W3sibm9kZVBvcnQiOjMwMTYxLCJwb3J0Ijo4MCwicHJvdG9jb2wiOiJUQ1AiLCJ0YXJnZXRQb3J0Ijo4MH1dLCJzZXNzaW9uQWZmaW5pdHkiOiJOb25lIiwidHlwZSI6IkxvYWRCYWxhbmNlciJ9LCJzdGF0dXMiOnsibG9hZEJhbGFuY2VyIjp7fX19Cg==
status:
  phase: WaitingForDelivery
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: '2026-12-29T17:14:46Z'
  name: public
  namespace: default
  uid: 152ccf8c-c11f-429c-b524-4c98b5ef64b7
spec:
  allocateLoadBalancerNodePorts: true
  clusterIP: 10.96.220.108
  clusterIPs:
  - 10.96.220.108
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - nodePort: 30161
    port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: LoadBalancer
status:
  loadBalancer: {}
