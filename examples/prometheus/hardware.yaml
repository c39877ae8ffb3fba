# Two node-exporter metrics from Prometheus, and a policy on them. Set the URL first.
apiVersion: plimsoll.dev/v1alpha1
kind: MetricSource
metadata:
  name: hardware
spec:
  prometheus:
    url: http://prometheus.monitoring:9090
  metrics:
    - name: node_temperature
      query: max by (instance) (node_hwmon_temp_celsius)
      timestampQuery: max by (instance) (timestamp(node_hwmon_temp_celsius))
      perPod: 1.5
    - name: node_network_errors
      query: sum by (instance) (rate(node_network_receive_errs_total[5m]))
      # Without this, rate() would go on answering for five minutes after an exporter died.
      timestampQuery: max by (instance) (timestamp(node_network_receive_errs_total))
---
apiVersion: telemetry.intel.com/v1alpha1
kind: TASPolicy
metadata:
  name: cool-hardware
  namespace: default
spec:
  strategies:
    dontschedule:
      rules:
        - {metricname: node_temperature, operator: GreaterThan, target: 80}
        - {metricname: node_network_errors, operator: GreaterThan, target: 100}
    scheduleonmetric:
      rules:
        - {metricname: node_temperature, operator: LessThan}
