# The built-in policy of `kubectl sched rebalance`. Only while it is built in does it also protect
# the pods that `spread --by-owner` protects: a copy that is given to --policy does not.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: default
  pluginConfig:
  - name: DefaultEvictor
  - name: RemovePodsViolatingNodeTaints
  - name: RemovePodsViolatingInterPodAntiAffinity
  - name: RemovePodsViolatingNodeAffinity
    args:
      nodeAffinityType:
      - requiredDuringSchedulingIgnoredDuringExecution
  - name: RemoveDuplicates
  - name: RemovePodsViolatingTopologySpreadConstraint
  plugins:
    deschedule:
      enabled:
      - RemovePodsViolatingNodeTaints
      - RemovePodsViolatingInterPodAntiAffinity
      - RemovePodsViolatingNodeAffinity
    balance:
      enabled:
      - RemoveDuplicates
      - RemovePodsViolatingTopologySpreadConstraint
