apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: payments, namespace: garden-dev}
spec:
  tolerations: [{key: example.com/regulated}]
