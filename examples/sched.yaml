gate:
  max-changes: 5
  whole-jobs: true
spread:
  by-owner: true
  fit: true
  exclude-namespace: [kube-system, monitoring]
rebalance:
  policy: rebalance/policy.yaml
