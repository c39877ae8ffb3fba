# For the Prometheus Operator, and Grafana's dashboard sidecar. See docs/monitoring.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: plimsoll-system
resources:
  - service-monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: plimsoll-dashboard
    files: [plimsoll.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
