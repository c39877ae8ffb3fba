# Version 1 of the stored history, at 2026-03-09T12:30:00Z. Every later Plimsoll must open it: never change this file.
apiVersion: v1
kind: ConfigMap
metadata:
  name: plimsoll-history-0
  namespace: plimsoll-system
  labels:
    app.kubernetes.io/managed-by: plimsoll
    plimsoll.dev/history: "true"
data:
  version: "1"
binaryData:
  workloads.jsonl.gz: H4sIAAAAAAACA+2UvQrCMBSFdx8jc4Q0pkW76iCKTyAd0how2uSGJEVL6bubFutQUcG5y4Fz//iWcxt0lfqEUrS2oHeQI4w0V8IZXohQdWcwz1JwVhiwPvgCtOdSC+tQemyG9qVfL7nzW6gsStmKxiQJ06Y6yLKU3XCGkRIKbL2XebCUsGXWZu2sGTg2wpRQK6H9V5SbyD9ycGPeOKIRRyDD8wgTTAmZZJJJ/pFRmiNCGelz1eU6tFv8CqWxcK9/xjIeX0wWS9Y/iAc3FXZVqQQAAA==
