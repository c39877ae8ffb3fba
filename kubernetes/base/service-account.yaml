apiVersion: v1
kind: ServiceAccount
metadata:
  name: plimsoll
  namespace: plimsoll-system
