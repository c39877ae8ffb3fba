# Holds a worker's deletion or eviction while it reports jobs in flight, for an hour at most.
apiVersion: plimsoll.dev/v1alpha1
kind: DeletionGuard
metadata:
  name: workers
spec:
  selector:
    matchLabels: {app: worker}
  probe:
    port: metrics
    path: /metrics
    metric: jobs_in_flight
  maxWait: 1h
---
# Sends new work only to workers that are not draining, for callers that come through a Service. A Service cannot select
# on an absent label, so the pod template sets this one to "false", and the guard's first denial turns it to "true".
apiVersion: v1
kind: Service
metadata:
  name: worker
spec:
  selector: {app: worker, plimsoll.dev/draining: "false"}
  ports:
    - {port: 80, targetPort: 8080}
