apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: plimsoll
  namespace: plimsoll-system
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: plimsoll
  endpoints:
    - {port: http, path: /q/metrics, interval: 30s}
