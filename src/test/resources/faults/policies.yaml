# Every feature at once. World fills in the words in capitals.
apiVersion: plimsoll.dev/v1alpha1
kind: DeletionGuard
metadata: {name: workers, namespace: default}
spec:
  selector: {matchLabels: {app: worker}}
  probe: {port: WORKER_PORT, metric: jobs_in_flight}
  maxWait: MAX_WAIT
---
apiVersion: plimsoll.dev/v1alpha1
kind: MetricSource
metadata: {name: load}
spec:
  prometheus: {url: "http://127.0.0.1:SOURCE_PORT"}
  metrics:
    - {name: node_cpu_percent, query: load, timestampQuery: timestamp(load)}
---
apiVersion: telemetry.intel.com/v1alpha1
kind: TASPolicy
metadata: {name: cool, namespace: default}
spec:
  strategies:
    dontschedule:
      rules: [{metricname: node_cpu_percent, operator: GreaterThan, target: 90}]
    scheduleonmetric:
      rules: [{metricname: node_cpu_percent, operator: LessThan}]
    deschedule:
      rules: [{metricname: node_cpu_percent, operator: GreaterThan, target: 90}]
    labeling:
      rules: [{metricname: node_cpu_percent, operator: GreaterThan, target: 90, labels: [load=high]}]
---
apiVersion: telemetry.intel.com/v1alpha1
kind: TASPolicy
metadata:
  name: tainting
  namespace: plimsoll-system
  annotations: {plimsoll.dev/taint: "true"}
spec:
  strategies:
    dontschedule:
      rules: [{metricname: node_cpu_percent, operator: GreaterThan, target: 90}]
---
apiVersion: plimsoll.dev/v1alpha1
kind: Rebalancer
metadata: {name: cool}
spec:
  policy: {namespace: default, name: cool}
  hotFor: 1s
  maxPerMinute: 100
---
apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
kind: NodeOvercommitConfig
metadata: {name: following}
spec:
  nodeOvercommitSelectorVal: following
  resourceOvercommitRatio: {cpu: "1.5"}
  dynamic:
    maxRatio: {cpu: "2.5"}
    targetLoad: {cpu: 80}
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: HealthCheck
metadata:
  name: always-healthy
  labels: {plimsoll.dev/brake: "true"}
spec:
  resourceSelectors: [{group: "", version: v1, kind: Node}]
  evaluateHealth: |
    function evaluate()
      local entries = {}
      for _, node in ipairs(resources) do
        table.insert(entries, {resource = node, status = "Healthy"})
      end
      return {resources = entries}
    end
---
apiVersion: lib.projectsveltos.io/v1beta1
kind: Classifier
metadata: {name: has-gpus}
spec:
  classifierLabels: [{key: gpus, value: present}]
  deployedResourceConstraint:
    resourceSelectors:
      - {group: "", version: v1, kind: Node, labelFilters: [{key: gpu, operation: Equal, value: "true"}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: deployer, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: deployer, namespace: default}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list, create, patch, delete]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deployer, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer}
subjects: [{kind: ServiceAccount, name: deployer, namespace: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: plimsoll-impersonate, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plimsoll-impersonate}
subjects: [{kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}]
---
apiVersion: plimsoll.dev/v1alpha1
kind: ResourceSet
metadata: {name: gpu-settings, namespace: default}
spec:
  serviceAccountName: deployer
  when: {classifier: has-gpus}
  resources:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: gpu-settings}, data: {sharing: time-slicing}}
