# A contest with four workers and three problems. All four NETCON subcommands read it.
#
#   kubectl sched scores -f examples/netcon
#   kubectl sched problems -f examples/netcon
#   kubectl sched workers -f examples/netcon --now 2025-03-10T09:00:00Z
#   kubectl sched metrics -f examples/netcon
apiVersion: netcon.janog.gr.jp/v1alpha1
kind: WorkerList
items:
- metadata: {name: worker-1}
  status:
    workerInfo: {cpuUsedPercent: "35", memoryUsedPercent: "40"}
    conditions: &ready [{type: Ready, status: "True", reason: HealthCheck}]
- metadata: {name: worker-2}
  status:
    workerInfo: {cpuUsedPercent: "20", memoryUsedPercent: "62.5"}
    conditions: *ready
- metadata: {name: worker-3}
  status:
    workerInfo: {cpuUsedPercent: "71", memoryUsedPercent: "94"}
    conditions: *ready
- metadata: {name: worker-4}
  status:
    workerInfo: {cpuUsedPercent: "2", memoryUsedPercent: "5"}
---
# At 09:00, worker-3's lease has run out, and worker-4 has none.
apiVersion: coordination.k8s.io/v1
kind: LeaseList
items:
- metadata: {name: worker-1, namespace: netcon}
  spec: {leaseDurationSeconds: 5, renewTime: "2025-03-10T08:59:58.000000Z"}
- metadata: {name: worker-2, namespace: netcon}
  spec: {leaseDurationSeconds: 5, renewTime: "2025-03-10T08:59:59.000000Z"}
- metadata: {name: worker-3, namespace: netcon}
  spec: {leaseDurationSeconds: 5, renewTime: "2025-03-10T08:52:10.000000Z"}
---
apiVersion: netcon.janog.gr.jp/v1alpha1
kind: ProblemList
items:
# Wants three spare environments and has one.
- metadata: {name: bgp, namespace: netcon, uid: bgp-uid}
  spec:
    assignableReplicas: 3
    template:
      spec:
        topologyFile: {configMapRef: {name: bgp, key: topology.yaml}}
# Has what it wants.
- metadata: {name: ospf, namespace: netcon, uid: ospf-uid}
  spec:
    assignableReplicas: 1
    template:
      spec:
        topologyFile: {configMapRef: {name: ospf, key: topology.yaml}}
  status:
    replicas: {total: 1, scheduled: 0, assignable: 0, assigned: 0}
# Waits for its template.
- metadata: {name: vlan, namespace: netcon, uid: vlan-uid}
  spec: {assignableReplicas: 2, template: {}}
  status:
    replicas: {total: 0, scheduled: 0, assignable: 0, assigned: 0}
---
apiVersion: netcon.janog.gr.jp/v1alpha1
kind: ProblemEnvironmentList
items:
# A team is using it.
- metadata:
    name: bgp-4kq7d
    <<: &bgp
      namespace: netcon
      generation: 1
      labels: {problemName: bgp}
      ownerReferences:
      - {apiVersion: netcon.janog.gr.jp/v1alpha1, kind: Problem, name: bgp, uid: bgp-uid, controller: true}
  spec: {workerName: worker-1}
  status:
    password: never-shown-in-any-output
    containers: [{name: r1, ready: true}]
    conditions:
    - {type: Scheduled, status: "True", reason: Scheduled}
    - {type: Deployed, status: "True", reason: Deployed}
    - {type: Ready, status: "True", reason: Ready}
    - {type: Assigned, status: "True", reason: Assigned}
# New: it gets a worker.
- metadata: {name: bgp-x2m9s, <<: *bgp}
# New, but it asks for a worker that nobody has.
- metadata:
    name: ospf-8vz5n
    namespace: netcon
    generation: 1
    labels: {problemName: ospf}
    ownerReferences:
    - {apiVersion: netcon.janog.gr.jp/v1alpha1, kind: Problem, name: ospf, uid: ospf-uid, controller: true}
  spec:
    workerSelectors: [{matchLabels: {nested-virtualization: "true"}}]
