# What `kubectl get deployments,replicasets,pods -n shop -o yaml` shows in member2, shortened.
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: storefront, namespace: shop, uid: storefront-uid}
  spec: &storefront
    replicas: 5
    selector:
      matchLabels: {app: storefront}
    template:
      metadata:
        labels: {app: storefront}
      spec: &storefront-spec
        containers:
        - {name: app, image: "registry.example.com/storefront:3", resources: {requests: {cpu: "2"}}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: storefront-6d4f
    namespace: shop
    uid: storefront-6d4f-uid
    labels: {app: storefront}
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: storefront, uid: storefront-uid, controller: true}
  spec: *storefront
- apiVersion: v1
  kind: Pod
  metadata:
    name: storefront-6d4f-b2xkq
    <<: &storefront-pod
      namespace: shop
      labels: {app: storefront}
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: storefront-6d4f, uid: storefront-6d4f-uid, controller: true}
  spec: {nodeName: node-1, <<: *storefront-spec}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: storefront-6d4f-c7wtn, <<: *storefront-pod}
  spec: {nodeName: node-2, <<: *storefront-spec}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: storefront-6d4f-h9rdz, <<: *storefront-pod}
  spec: *storefront-spec
  status: &unschedulable
    phase: Pending
    conditions:
    - type: PodScheduled
      status: "False"
      reason: Unschedulable
      message: "0/2 nodes are available: 2 Insufficient cpu."
      lastTransitionTime: "2025-03-10T08:15:00Z"
- apiVersion: v1
  kind: Pod
  metadata: {name: storefront-6d4f-m4lpv, <<: *storefront-pod}
  spec: *storefront-spec
  status: *unschedulable
- apiVersion: v1
  kind: Pod
  metadata: {name: storefront-6d4f-t5gjs, <<: *storefront-pod}
  spec: *storefront-spec
  status: *unschedulable
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: search, namespace: shop, uid: search-uid}
  spec: &search
    replicas: 2
    selector:
      matchLabels: {app: search}
    template:
      metadata:
        labels: {app: search}
      spec: &search-spec
        containers:
        - {name: app, image: "registry.example.com/search:8", resources: {requests: {cpu: 500m}}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: search-85c9
    namespace: shop
    uid: search-85c9-uid
    labels: {app: search}
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: search, uid: search-uid, controller: true}
  spec: *search
- apiVersion: v1
  kind: Pod
  metadata:
    name: search-85c9-d8fnb
    <<: &search-pod
      namespace: shop
      labels: {app: search}
      ownerReferences:
      - {apiVersion: apps/v1, kind: ReplicaSet, name: search-85c9, uid: search-85c9-uid, controller: true}
  spec: {nodeName: node-2, <<: *search-spec}
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: search-85c9-q6vzc, <<: *search-pod}
  spec: *search-spec
  status: *unschedulable
