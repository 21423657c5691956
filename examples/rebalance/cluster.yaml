# node-1 is crowded, node-3 is about to be repaired, and node-4 is new.
#
#   kubectl sched rebalance -f examples/rebalance/cluster.yaml
apiVersion: v1
kind: NodeList
items:
- metadata: {name: node-1, labels: {disk: ssd}}
  status: &healthy
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- metadata: {name: node-2}
  status: *healthy
- metadata: {name: node-3}
  spec:
    taints: [{key: repair, effect: NoSchedule}]
  status: *healthy
- metadata: {name: node-4}
  status: *healthy
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop, generation: 1}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 3, desiredHealthy: 2, expectedPods: 3}
---
apiVersion: v1
kind: PodList
items:
# api: one pod does not tolerate its node's new taint.
- metadata:
    name: api-1
    <<: &api
      namespace: shop
      creationTimestamp: "2025-03-10T08:00:00Z"
      labels: {app: api}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api, uid: api-uid, controller: true}]
  spec: &api-spec
    nodeName: node-3
    containers: [{name: api, image: "registry.example.com/api:3", resources: {requests: {cpu: 500m}}}]
  status: &ready
    phase: Running
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2025-03-10T08:30:00Z"}]
- metadata: {name: api-2, <<: *api}
  spec: {<<: *api-spec, nodeName: node-2}
  status: *ready
# cache: nor does this one, but it has local data.
- metadata:
    name: cache-0
    namespace: shop
    creationTimestamp: "2025-03-10T08:00:00Z"
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, uid: cache-uid, controller: true}]
  spec:
    nodeName: node-3
    containers: [{name: cache, image: "registry.example.com/cache:7", resources: {requests: {cpu: 500m}}}]
    volumes: [{name: data, emptyDir: {}}]
  status: *ready
# search: two pods share a node, but they prefer its disk and would come back.
- metadata:
    name: search-1
    <<: &search
      namespace: shop
      creationTimestamp: "2025-03-10T08:00:00Z"
      labels: {app: search}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: search, uid: search-uid, controller: true}]
  spec: &search-spec
    nodeName: node-1
    containers: [{name: search, image: "registry.example.com/search:9", resources: {requests: {cpu: 250m}}}]
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
  status: *ready
- metadata: {name: search-2, <<: *search}
  spec: *search-spec
  status: *ready
# web: three pods share a node, and their budget allows one eviction.
- metadata:
    name: web-1
    <<: &web
      namespace: shop
      creationTimestamp: "2025-03-10T08:00:00Z"
      labels: {app: web}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web-uid, controller: true}]
  spec: &web-spec
    nodeName: node-1
    containers: [{name: web, image: "registry.example.com/web:12", resources: {requests: {cpu: 800m}}}]
  status: *ready
- metadata: {name: web-2, <<: *web}
  spec: *web-spec
  status: *ready
- metadata: {name: web-3, <<: *web}
  spec: *web-spec
  status: *ready
