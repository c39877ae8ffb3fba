apiVersion: apps/v1
kind: Deployment
metadata:
  name: plimsoll-scheduler
  namespace: plimsoll-system
  labels:
    app.kubernetes.io/name: plimsoll-scheduler
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: plimsoll-scheduler
  template:
    metadata:
      labels:
        app.kubernetes.io/name: plimsoll-scheduler
    spec:
      serviceAccountName: plimsoll-scheduler
      priorityClassName: plimsoll
      nodeSelector:
        kubernetes.io/os: linux
      containers:
        - name: kube-scheduler
          # Keep its minor version that of the API server, or one below.
          image: registry.k8s.io/kube-scheduler:v1.34.3
          command: [kube-scheduler, --config=/etc/scheduler/scheduler.yaml]
          volumeMounts:
            - {name: config, mountPath: /etc/scheduler, readOnly: true}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          # kube-scheduler 1.30 has neither /readyz nor /livez.
          readinessProbe:
            httpGet: {path: /healthz, port: 10259, scheme: HTTPS}
          livenessProbe:
            httpGet: {path: /healthz, port: 10259, scheme: HTTPS}
            initialDelaySeconds: 15
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: config
          configMap: {name: plimsoll-scheduler-config}
