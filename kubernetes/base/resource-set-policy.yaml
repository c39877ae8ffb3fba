# Without this, anyone who may write a ResourceSet could use the rights of any service account in its namespace.
# Apply it before the ResourceSet CRD, as `plimsoll install` does.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: plimsoll-resourcesets
spec:
  failurePolicy: Fail
  # With its defaults spelt out. It is applied as a whole, so without them a second manager would conflict.
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [plimsoll.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [resourcesets]
        scope: "*"
  matchConditions:
    # Finalizers and labels may be changed by anyone who may update the set.
    - name: spec-is-written
      expression: oldObject == null || object.spec != oldObject.spec
  validations:
    - expression: >-
        authorizer.group('').resource('serviceaccounts').namespace(request.namespace)
        .name(object.spec.serviceAccountName).check('impersonate').allowed()
      messageExpression: >-
        'spec.serviceAccountName: ' + request.userInfo.username + ' may not impersonate the service account '
        + request.namespace + '/' + object.spec.serviceAccountName
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: plimsoll-resourcesets
spec:
  policyName: plimsoll-resourcesets
  validationActions: [Deny]
