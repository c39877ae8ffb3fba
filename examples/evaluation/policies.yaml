# Try them on the objects beside this file, with no cluster:
#   plimsoll evaluate -f examples/evaluation --kubernetes-version 1.34.1
apiVersion: lib.projectsveltos.io/v1beta1
kind: Classifier
metadata:
  name: has-gpus
spec:
  classifierLabels:
    - {key: gpus, value: present}
  kubernetesVersionConstraints:
    - {comparison: GreaterThanOrEqualTo, version: "1.30"}
  deployedResourceConstraint:
    resourceSelectors:
      - group: ""
        version: v1
        kind: Node
        evaluateCEL:
          - name: advertises-a-gpu
            rule: '"nvidia.com/gpu" in resource.status.allocatable'
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: HealthCheck
metadata:
  name: deployments-available
spec:
  resourceSelectors:
    - {group: apps, version: v1, kind: Deployment}
  evaluateHealth: |
    function evaluate()
      local entries = {}
      for _, deployment in ipairs(resources) do
        local wanted, available = deployment.spec.replicas, deployment.status.availableReplicas or 0
        if available < wanted then
          table.insert(entries, {
            resource = deployment,
            status = available == 0 and "Degraded" or "Progressing",
            message = string.format("%d of %d replicas are available", available, wanted),
          })
        end
      end
      return {resources = entries}
    end
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: EventSource
metadata:
  name: public-services
spec:
  resourceSelectors:
    - group: ""
      version: v1
      kind: Service
      evaluate: |
        function evaluate()
          return {matching = obj.spec.type == "LoadBalancer"}
        end
