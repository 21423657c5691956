# A Karmada control plane with two Clusters and five bindings. member1 is healthy and is never read; member2 is full.
#
#   kubectl sched deschedule -f examples/deschedule/bindings.yaml \
#     --member-file member2=examples/deschedule/member2.yaml

apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: member1}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
  resourceSummary:
    allocatable: {cpu: "32", pods: "330"}
    allocated: {cpu: "20", pods: "41"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: member2}
status:
  apiEnablements: [{groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}]
  resourceSummary:
    allocatable: {cpu: "8", pods: "110"}
    allocated: {cpu: "7500m", pods: "12"}
    allocating: {cpu: "7", pods: "4"}
---
# Acts: member2 cannot place 3 of its 5 replicas, and member1 has room for them.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: storefront-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted","weightPreference":{"dynamicWeight":"AvailableReplicas"}}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: storefront}
  replicas: 9
  replicaRequirements: {resourceRequest: {cpu: "2"}}
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference: {dynamicWeight: AvailableReplicas}
  clusters:
  - {name: member1, replicas: 4}
  - {name: member2, replicas: 5}
status:
  aggregatedStatus:
  - {clusterName: member1, status: {replicas: 4, updatedReplicas: 4, readyReplicas: 4}}
  - {clusterName: member2, status: {replicas: 5, updatedReplicas: 5, readyReplicas: 2}}
---
# Waits: an earlier pass released the stuck replica, and member2 has not scaled down yet.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: search-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: search}
  replicas: 4
  clusters:
  - {name: member1, replicas: 3}
  - {name: member2, replicas: 1}
status:
  aggregatedStatus:
  - {clusterName: member1, status: {replicas: 3, updatedReplicas: 3, readyReplicas: 3}}
  - {clusterName: member2, status: {replicas: 2, updatedReplicas: 2}}
---
# Waits: someone has suspended its scheduling.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: ledger-deployment
  namespace: billing
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: billing, name: ledger}
  replicas: 2
  suspension: {scheduling: true}
  clusters:
  - {name: member2, replicas: 2}
---
# Skipped: everything is ready.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: cart-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Aggregated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cart}
  replicas: 3
  clusters:
  - {name: member1, replicas: 3}
status:
  aggregatedStatus:
  - {clusterName: member1, status: {readyReplicas: 3}}
---
# Skipped: every member gets a full copy, so there is no share to lower.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: edge-cache-deployment
  namespace: shop
  annotations:
    policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Duplicated"}}'
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: edge-cache}
  replicas: 2
  clusters:
  - {name: member1, replicas: 2}
  - {name: member2, replicas: 2}
