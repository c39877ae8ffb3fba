# Keeps the pods of "web" off nodes above 80 % CPU, prefers the coolest, and labels the hot ones.
apiVersion: telemetry.intel.com/v1alpha1
kind: TASPolicy
metadata:
  name: cool-nodes
  namespace: default
spec:
  strategies:
    dontschedule:
      rules:
        - {metricname: node_cpu_percent, operator: GreaterThan, target: 80}
    scheduleonmetric:
      rules:
        - {metricname: node_cpu_percent, operator: LessThan}
    deschedule:
      rules:
        - {metricname: node_cpu_percent, operator: GreaterThan, target: 85}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
spec:
  replicas: 8
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, telemetry-policy: cool-nodes}
    spec:
      containers:
        - name: web
          image: web.example/web:1
          resources:
            requests: {cpu: 250m, memory: 256Mi}
