# Three nodes after an upgrade that left most pods on node-1.
#
#   kubectl sched spread --by-owner --fit -f examples/spread
apiVersion: v1
kind: NodeList
items:
- metadata: {name: node-1, labels: {topology.kubernetes.io/zone: a, disk: ssd}}
  status: &healthy
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- metadata: {name: node-2, labels: {topology.kubernetes.io/zone: a}}
  status: *healthy
- metadata: {name: node-3, labels: {topology.kubernetes.io/zone: b}}
  status: *healthy
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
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
# web: the oldest pod is evicted, the next waits for the budget, and the newest stays.
- metadata:
    name: web-5c8d-h2vqx
    creationTimestamp: "2025-03-10T08:00:00Z"
    <<: &web
      namespace: shop
      labels: {app: web, pod-template-hash: 5c8d}
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5c8d, uid: web-5c8d-uid, controller: true}
  spec: &web-spec
    nodeName: node-1
    containers: [{name: web, image: "registry.example.com/web:12", resources: {requests: {cpu: 500m}}}]
  status: &ready
    phase: Running
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2025-03-10T08:30:00Z"}]
- metadata: {name: web-5c8d-k7tzn, creationTimestamp: "2025-03-10T08:05:00Z", <<: *web}
  spec: *web-spec
  status: *ready
- metadata: {name: web-5c8d-r4mbw, creationTimestamp: "2025-03-10T08:10:00Z", <<: *web}
  spec: *web-spec
  status: *ready

# db: only node-1 has the disk that it asks for, so a replacement would come straight back.
- metadata:
    name: db-0
    creationTimestamp: "2025-03-10T08:00:00Z"
    <<: &db
      namespace: shop
      labels: {app: db}
      ownerReferences:
      - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db-uid, controller: true}
  spec: &db-spec
    nodeName: node-1
    nodeSelector: {disk: ssd}
    containers: [{name: db, image: "registry.example.com/db:17"}]
  status: *ready
- metadata: {name: db-1, creationTimestamp: "2025-03-10T08:01:00Z", <<: *db}
  spec: *db-spec
  status: *ready

# cache: its data is on the node, which protects it.
- metadata:
    name: cache-79fb-d6wlc
    creationTimestamp: "2025-03-10T08:00:00Z"
    <<: &cache
      namespace: shop
      labels: {app: cache, pod-template-hash: 79fb}
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: cache-79fb, uid: cache-79fb-uid, controller: true}
  spec: &cache-spec
    nodeName: node-2
    volumes: [{name: data, emptyDir: {}}]
    containers: [{name: cache, image: "registry.example.com/cache:7"}]
  status: *ready
- metadata: {name: cache-79fb-x9jsp, creationTimestamp: "2025-03-10T08:02:00Z", <<: *cache}
  spec: *cache-spec
  status: *ready
