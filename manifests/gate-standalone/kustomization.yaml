apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- crds.yaml
- gate-new-pods.yaml
- protect-the-gate.yaml
- viewer.yaml
