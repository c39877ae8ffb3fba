apiVersion: v1
kind: Service
metadata:
  name: plimsoll
  namespace: plimsoll-system
  labels:
    app.kubernetes.io/name: plimsoll
spec:
  selector:
    app.kubernetes.io/name: plimsoll
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: https, port: 443, targetPort: https}
