# The extender alone, as a Knative Service that scales to zero. It writes nothing, so it has an account that only reads,
# and it can stand alone or beside ../../base.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - rbac.yaml
  - service.yaml
