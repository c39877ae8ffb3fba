# Holds the brake while any node is not Ready: no pod is evicted and no ratio rises until it is back.
#   kubectl get healthcheckreports -n plimsoll-system
apiVersion: lib.projectsveltos.io/v1beta1
kind: HealthCheck
metadata:
  name: nodes-ready
  labels:
    plimsoll.dev/brake: "true"
spec:
  resourceSelectors:
    - {group: "", version: v1, kind: Node}
  evaluateHealth: |
    function evaluate()
      local entries = {}
      for _, node in ipairs(resources) do
        local entry = {resource = node, status = "Degraded", message = "its kubelet is not ready"}
        for _, condition in ipairs(node.status.conditions or {}) do
          if condition.type == "Ready" and condition.status == "True" then
            entry = {resource = node, status = "Healthy"}
          end
        end
        table.insert(entries, entry)
      end
      return {resources = entries}
    end
