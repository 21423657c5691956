# A garden with four seeds, one running shoot and three new ones.
#
#   kubectl sched assign-seed -f examples/assign-seed
apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata: {name: aws}
spec: {type: aws}
---
apiVersion: core.gardener.cloud/v1beta1
kind: Project
metadata: {name: dev}
spec: {namespace: garden-dev}
---
apiVersion: core.gardener.cloud/v1beta1
kind: SeedList
items:
- metadata: {name: frankfurt-1}
  spec:
    provider: {type: aws, region: eu-central-1, zones: [eu-central-1a, eu-central-1b, eu-central-1c]}
    networks: &networks {pods: 10.1.0.0/16, services: 10.2.0.0/16}
    taints: [{key: example.com/regulated}]
  status: &ready
    lastOperation: {type: Reconcile, state: Succeeded}
    conditions: [{type: GardenletReady, status: "True"}]
    allocatable: {shoots: "250"}
- metadata: {name: frankfurt-2}
  spec:
    provider: {type: aws, region: eu-central-1, zones: [eu-central-1a, eu-central-1b, eu-central-1c]}
    networks: *networks
  status:
    lastOperation: {type: Reconcile, state: Error}
    conditions: [{type: GardenletReady, status: Unknown}]
- metadata: {name: ireland-1}
  spec:
    provider: {type: aws, region: eu-west-1, zones: [eu-west-1a]}
    networks: *networks
  status: *ready
- metadata: {name: ireland-2}
  spec:
    provider: {type: aws, region: eu-west-1, zones: [eu-west-1a, eu-west-1b]}
    networks: *networks
  status: *ready
---
apiVersion: core.gardener.cloud/v1beta1
kind: ShootList
items:
- metadata: {name: tools, namespace: garden-dev, creationTimestamp: "2025-01-20T10:00:00Z"}
  spec:
    seedName: ireland-1
    <<: &usual
      cloudProfile: {name: aws}
      region: eu-west-1
      provider: {type: aws, workers: [{name: default}]}
      networking: {nodes: 10.250.0.0/16}

# Goes to the emptier seed of its region.
- metadata: {name: preview, namespace: garden-dev, creationTimestamp: "2025-03-10T08:00:00Z"}
  spec: *usual

# Waits: it needs three zones, and of the two seeds that have them one is tainted and one is down.
- metadata: {name: payments, namespace: garden-dev, creationTimestamp: "2025-03-10T08:05:00Z"}
  spec:
    <<: *usual
    region: eu-central-1
    controlPlane: {highAvailability: {failureTolerance: {type: zone}}}

# Skipped: another scheduler places it.
- metadata: {name: load-test, namespace: garden-dev, creationTimestamp: "2025-03-10T08:10:00Z"}
  spec: {<<: *usual, schedulerName: batch}
