# A team with a quota of 8 GPUs, half of them in use, and a training job that needs six at once.
#
#   kubectl sched gate -f examples/gangs --whole-jobs --reserve
apiVersion: aaq.kubevirt.io/v1alpha1
kind: ApplicationAwareResourceQuota
metadata: {name: gpus, namespace: ml}
spec:
  hard: {requests.nvidia.com/gpu: "8"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: ml, uid: train-uid}
spec:
  parallelism: 3
  completions: 3
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "registry.example.com/train:5", resources: {limits: {nvidia.com/gpu: "2"}}}]
---
apiVersion: v1
kind: PodList
items:
- metadata: {name: finetune, namespace: ml}
  spec:
    nodeName: gpu-1
    containers: [{name: main, image: "registry.example.com/train:5", resources: {limits: {nvidia.com/gpu: "4"}}}]
  status: {phase: Running}

# Larger than the whole quota, so it holds nobody back.
- metadata: {name: giant, namespace: ml, creationTimestamp: "2025-03-10T08:00:00Z"}
  spec:
    schedulingGates: &gated [{name: ApplicationAwareQuotaGate}]
    containers: [{name: main, image: "registry.example.com/train:5", resources: {limits: {nvidia.com/gpu: "16"}}}]

# Without --whole-jobs two of these go, and hold their GPUs while the third waits.
- metadata:
    name: train-0
    <<: &train
      namespace: ml
      creationTimestamp: "2025-03-10T08:05:00Z"
      ownerReferences:
      - {apiVersion: batch/v1, kind: Job, name: train, uid: train-uid, controller: true}
  spec: &train-spec
    schedulingGates: *gated
    containers: [{name: main, image: "registry.example.com/train:5", resources: {limits: {nvidia.com/gpu: "2"}}}]
- metadata: {name: train-1, <<: *train}
  spec: *train-spec
- metadata: {name: train-2, <<: *train}
  spec: *train-spec

# It fits now, and overtakes the Job unless --reserve is given.
- metadata: {name: notebook, namespace: ml, creationTimestamp: "2025-03-10T08:10:00Z"}
  spec:
    schedulingGates: *gated
    containers: [{name: main, image: "registry.example.com/notebook:2", resources: {limits: {nvidia.com/gpu: "3"}}}]
