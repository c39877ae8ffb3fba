# Moves the pods of the policy in cool-nodes.yaml off nodes that stay above 85 % CPU.
apiVersion: plimsoll.dev/v1alpha1
kind: Rebalancer
metadata:
  name: cool-nodes
spec:
  policy: {namespace: default, name: cool-nodes}
  hotFor: 15s # short, for the sandbox; the default is 2m
  maxPerMinute: 10
