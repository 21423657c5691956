# Generated. No image is published: build the Containerfile, and set newName to your copy.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
images:
- name: localhost/kubectl-sched
  newName: localhost/kubectl-sched
resources:
- deschedule.yaml
- gate.yaml
- assign-seed.yaml
- spread.yaml
- rebalance.yaml
- scores.yaml
- problems.yaml
- workers.yaml
