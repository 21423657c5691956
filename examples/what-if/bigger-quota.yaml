apiVersion: aaq.kubevirt.io/v1alpha1
kind: ApplicationAwareResourceQuota
metadata: {name: compute, namespace: research}
spec:
  hard: {requests.cpu: "24", requests.memory: 96Gi}
