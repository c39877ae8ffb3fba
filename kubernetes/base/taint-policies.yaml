# What lets DaemonSets live with Plimsoll's taints; see docs/taints.md. Both policies have their defaults spelt out,
# because matchConstraints is applied as a whole.
#
# While a tainted node is open to DaemonSets, a cordon's taint keeps other pods off it. The node is not cordoned, so the
# node lifecycle controller would remove that taint at once.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: plimsoll-open-nodes
spec:
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [nodes]
        scope: Cluster
  matchConditions:
    - name: stays-open
      expression: >-
        has(object.spec.taints) && has(oldObject.spec.taints) && object.spec.taints.exists(t,
        t.effect == 'PreferNoSchedule' && t.key.startsWith('status-taint.cluster-autoscaler.kubernetes.io/plimsoll-'))
    # The controller removes taints in one write, and a node that has recovered must be able to lose its own.
    - name: removes-no-other-taint
      expression: >-
        has(object.spec.taints) && has(oldObject.spec.taints) && oldObject.spec.taints.all(old,
        old.key == 'node.kubernetes.io/unschedulable' || object.spec.taints.exists(t, t.key == old.key && t.effect == old.effect))
  validations:
    - expression: >-
        object.spec.taints.exists(t, t.key == 'node.kubernetes.io/unschedulable')
        || !oldObject.spec.taints.exists(t, t.key == 'node.kubernetes.io/unschedulable')
      message: the node is open to DaemonSets only, and Plimsoll will remove this taint when it closes the node
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: plimsoll-open-nodes
spec:
  policyName: plimsoll-open-nodes
  validationActions: [Deny]
---
# A rollout deletes a tainted node's pod and cannot replace it without Plimsoll. So the deletion waits until Plimsoll has
# seen the rollout and removed the annotation. Nobody but the DaemonSet controller is held back.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: plimsoll-daemon-pods
spec:
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [DELETE]
        resources: [pods]
        scope: Namespaced
  matchConditions:
    - name: by-the-daemonset-controller
      expression: request.userInfo.username == 'system:serviceaccount:kube-system:daemon-set-controller'
  validations:
    - expression: >-
        !has(oldObject.metadata.annotations) || !('plimsoll.dev/on-tainted-node' in oldObject.metadata.annotations)
        || oldObject.status.phase != 'Running'
      message: its node has a taint of Plimsoll's, so it stays until Plimsoll can let a replacement in
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: plimsoll-daemon-pods
spec:
  policyName: plimsoll-daemon-pods
  validationActions: [Deny]
