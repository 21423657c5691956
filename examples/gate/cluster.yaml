# A research namespace with a quota of 16 CPUs, half of it in use, and four pods in the queue.
#
#   kubectl sched gate -f examples/gate
apiVersion: aaq.kubevirt.io/v1alpha1
kind: ApplicationAwareResourceQuota
metadata: {name: compute, namespace: research}
spec:
  hard: {requests.cpu: "16", requests.memory: 64Gi}
---
# Nothing runs here, and its status is right, so it is skipped.
apiVersion: aaq.kubevirt.io/v1alpha1
kind: ApplicationAwareResourceQuota
metadata: {name: compute, namespace: teaching}
spec:
  hard: {pods: "20"}
status:
  hard: {pods: "20"}
  used: {pods: "0"}
---
apiVersion: v1
kind: PodList
items:
- metadata:
    name: sweep-0
    <<: &sweep
      namespace: research
      ownerReferences:
      - {apiVersion: batch/v1, kind: Job, name: sweep, uid: sweep-uid, controller: true}
  spec: &sweep-spec
    nodeName: node-1
    containers: [{name: main, image: "registry.example.com/train:5", resources: {requests: {cpu: "4", memory: 8Gi}}}]
  status: {phase: Running}
- metadata: {name: sweep-1, <<: *sweep}
  spec: *sweep-spec
  status: {phase: Running}

# First in the queue, and it fits.
- metadata: {name: train-6, namespace: research, creationTimestamp: "2025-03-10T08:00:00Z"}
  spec:
    schedulingGates: &gated [{name: ApplicationAwareQuotaGate}]
    containers: [{name: main, image: "registry.example.com/train:5", resources: {requests: {cpu: "6", memory: 24Gi}}}]

# Would have fitted alone, but not after train-6.
- metadata: {name: train-7, namespace: research, creationTimestamp: "2025-03-10T08:05:00Z"}
  spec:
    schedulingGates: *gated
    containers: [{name: main, image: "registry.example.com/train:5", resources: {requests: {cpu: "6", memory: 24Gi}}}]

# Small enough to pass train-7, unless --strict-fifo is given.
- metadata: {name: notebook, namespace: research, creationTimestamp: "2025-03-10T08:10:00Z"}
  spec:
    schedulingGates: *gated
    containers: [{name: main, image: "registry.example.com/notebook:2", resources: {requests: {cpu: 500m, memory: 2Gi}}}]

# Another controller holds it too.
- metadata: {name: report, namespace: research, creationTimestamp: "2025-03-10T08:15:00Z"}
  spec:
    schedulingGates: [{name: ApplicationAwareQuotaGate}, {name: example.com/data-ready}]
    containers: [{name: main, image: "registry.example.com/report:1", resources: {requests: {cpu: "1"}}}]
