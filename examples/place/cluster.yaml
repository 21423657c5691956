# Five nodes in two zones, a shop, and a training job that stays Pending.
#
#   kubectl sched explain pod/train-7 -n ml -f examples/place
apiVersion: v1
kind: NodeList
items:
- metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: eu-1a, pool: general}}
  status: &general
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: eu-1a, pool: general}}
  status: *general
- metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: eu-1b, pool: general}}
  status: *general
- metadata: {name: node-4, labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: eu-1b, pool: general}}
  status: *general
- metadata: {name: gpu-1, labels: {kubernetes.io/hostname: gpu-1, topology.kubernetes.io/zone: eu-1a, pool: gpu}}
  spec:
    taints: [{key: gpu, value: "true", effect: NoSchedule}]
  status:
    allocatable: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "2", pods: "110"}
    conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: shop/web:3
        resources:
          requests: {cpu: "1", memory: 2Gi}
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop, generation: 1}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 4, desiredHealthy: 3, expectedPods: 4}
---
apiVersion: v1
kind: PersistentVolumeClaimList
items:
- metadata: {name: data-db-0, namespace: shop, annotations: &bound {pv.kubernetes.io/bind-completed: "yes"}}
  spec: {volumeName: disk-1, accessModes: [ReadWriteOnce]}
- metadata: {name: data-train-7, namespace: ml, annotations: *bound}
  spec: {volumeName: disk-2, accessModes: [ReadWriteOnce]}
---
apiVersion: v1
kind: PersistentVolumeList
items:
- metadata: {name: disk-1, labels: {topology.kubernetes.io/zone: eu-1b}}
- metadata: {name: disk-2, labels: {topology.kubernetes.io/zone: eu-1a}}
---
apiVersion: v1
kind: PodList
items:
- metadata:
    name: web-5c8d-b4xkp
    <<: &web-pod
      namespace: shop
      labels: {app: web, pod-template-hash: 5c8d}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5c8d, controller: true}]
  spec:
    nodeName: node-1
    <<: &web
      containers: [{name: web, image: "shop/web:3", resources: {requests: {cpu: "1", memory: 2Gi}}}]
      topologySpreadConstraints:
      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
  status: &running
    phase: Running
    conditions: [{type: Ready, status: "True"}]
- metadata: {name: web-5c8d-h2vqx, <<: *web-pod}
  spec: {nodeName: node-2, <<: *web}
  status: *running
- metadata: {name: web-5c8d-k7tzn, <<: *web-pod}
  spec: {nodeName: node-3, <<: *web}
  status: *running
- metadata: {name: web-5c8d-r9mwd, <<: *web-pod}
  spec: {nodeName: node-4, <<: *web}
  status: *running
- metadata:
    name: cache-0
    <<: &cache-pod
      namespace: shop
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: cache, controller: true}]
  spec:
    nodeName: node-1
    containers: &cache [{name: cache, image: "shop/cache:7", resources: {requests: {cpu: 500m, memory: 9Gi}}}]
  status: *running
- metadata: {name: cache-1, <<: *cache-pod}
  spec: {nodeName: node-2, containers: *cache}
  status: *running
- metadata:
    name: db-0
    namespace: shop
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
  spec:
    nodeName: node-3
    containers: [{name: db, image: "shop/db:16", resources: {requests: {cpu: "2", memory: 4Gi}}}]
    volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-0}}]
  status: *running
- metadata:
    name: logs-x2m9s
    namespace: kube-system
    ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: logs, controller: true}]
  spec:
    nodeName: node-1
    containers: [{name: logs, image: "logs:2", resources: {requests: {cpu: 100m, memory: 300Mi}}}]
  status: *running
# Its volume is in eu-1a, where the general nodes lack the memory and gpu-1 is tainted.
- metadata: {name: train-7, namespace: ml}
  spec:
    containers: [{name: train, image: "ml/train:1", resources: {requests: {cpu: "1", memory: 8Gi}}}]
    volumes: [{name: data, persistentVolumeClaim: {claimName: data-train-7}}]
  status: {phase: Pending}
