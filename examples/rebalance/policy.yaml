# Moves pods from nodes above 60% of their cpu to those at or below 20%.
#
#   kubectl sched rebalance -f examples/rebalance/cluster.yaml --policy examples/rebalance/policy.yaml
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: load
  pluginConfig:
  - name: LowNodeUtilization
    args:
      thresholds: {cpu: 20}
      targetThresholds: {cpu: 60}
  plugins:
    balance:
      enabled: [LowNodeUtilization]
