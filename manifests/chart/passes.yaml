# Generated: see docs/development.md.
# Each of `values` has cases, and the first whose pattern matches holds. A rule is granted if it has no `when`, or if in
# one of those clauses each case holds, or after a `!` does not. ${1} is a group in the pattern of the case that the rule is `from`.
cronJob:
  apiVersion: batch/v1
  kind: CronJob
  metadata:
    labels:
      app.kubernetes.io/instance: ""
      app.kubernetes.io/name: kubectl-sched
    name: ""
    namespace: ""
  spec:
    concurrencyPolicy: Forbid
    failedJobsHistoryLimit: 3
    jobTemplate:
      spec:
        activeDeadlineSeconds: 60
        backoffLimit: 0
        template:
          metadata:
            labels:
              app.kubernetes.io/instance: ""
              app.kubernetes.io/name: kubectl-sched
          spec:
            automountServiceAccountToken: true
            containers:
            - args: []
              image: ""
              name: kubectl-sched
              resources:
                limits:
                  memory: 208Mi
                requests:
                  cpu: 100m
                  memory: 72Mi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop:
                  - ALL
                readOnlyRootFilesystem: true
              terminationMessagePolicy: FallbackToLogsOnError
            restartPolicy: Never
            securityContext:
              runAsNonRoot: true
              seccompProfile:
                type: RuntimeDefault
            serviceAccountName: ""
            terminationGracePeriodSeconds: 30
    schedule: ""
    startingDeadlineSeconds: 60
    successfulJobsHistoryLimit: 1
deadlineMargin: 60
kubeconfig:
  folder: /etc/kubectl-sched
  path: /etc/kubectl-sched/kubeconfig
longestName: 52
ofTheJobItself:
- lease
- as
- asGroup
- asUid
ownLabels:
- app.kubernetes.io/name
- app.kubernetes.io/instance
passes:
  assign-seed:
    args: --request-timeout=1m
    extraFlags: --scheduler-name --no-seed-facts --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: core.gardener.cloud
      resources: cloudprofiles projects seeds shoots
      verbs: list
    - from: namespace
      group: core.gardener.cloud
      namespace: ${1}
      resources: namespacedcloudprofiles
      verbs: list
    - from: namespace
      group: core.gardener.cloud
      namespace: ${1}
      resources: shoots/binding shoots/status
      verbs: patch
      when:
      - "!dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: create
      when:
      - "!dryRunClient !dryRunServer"
    - from: gardenNamespace
      group: ""
      namespace: ${1}
      resources: configmaps
      verbs: list
      when:
      - strategyMinimalDistance
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: strategy gardenNamespace namespace dryRun timeout lease as asGroup asUid
  capacity:
    args: --request-timeout=1m
    extraFlags: --requests --limit --by --scheduler-config --dry-run --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --lease --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --selector --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: ""
      resources: limitranges namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers services
      verbs: list
    - group: apps
      resources: daemonsets deployments replicasets statefulsets
      verbs: list
    - group: batch
      resources: cronjobs jobs
      verbs: list
    - group: node.k8s.io
      resources: runtimeclasses
      verbs: list
    - group: policy
      resources: poddisruptionbudgets
      verbs: list
    - group: scheduling.k8s.io
      resources: priorityclasses
      verbs: list
    - group: storage.k8s.io
      resources: csidrivers csinodes csistoragecapacities storageclasses volumeattachments
      verbs: list
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: namespace timeout as asGroup asUid
  deschedule:
    args: --fit --max-changes=10 --request-timeout=1m
    extraFlags: --unschedulable-threshold --allow-reselect --estimator-timeout --member-file --member-context --estimator --estimator-ca-file --estimator-insecure-skip-verify --estimator-cert-file --estimator-key-file --fit --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: cluster.karmada.io
      resources: clusters
      verbs: list
    - from: namespace
      group: work.karmada.io
      namespace: ${1}
      resources: resourcebindings
      verbs: get list
    - from: namespace
      group: work.karmada.io
      namespace: ${1}
      resources: resourcebindings
      verbs: patch
      when:
      - "!dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: create
      when:
      - "!dryRunClient !dryRunServer"
    - group: cluster.karmada.io
      resources: clusters/proxy
      verbs: get
      when:
      - "!estimators"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: list
      when:
      - cooldown
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: cooldown estimators namespace dryRun timeout lease as asGroup asUid
  gate:
    args: --request-timeout=1m
    extraFlags: --gate-name --strict-fifo --reserve --ignore-controller --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: ""
      resources: namespaces
      verbs: list
    - group: aaq.kubevirt.io
      resources: aaqs applicationawareclusterresourcequotas
      verbs: list
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events pods
      verbs: list
    - from: namespace
      group: aaq.kubevirt.io
      namespace: ${1}
      resources: aaqjobqueueconfigs applicationawareresourcequotas
      verbs: list
    - group: coordination.k8s.io
      name: aaq-controller
      resources: leases
      verbs: list
      when:
      - "!controllerNamespace"
    - group: aaq.kubevirt.io
      resources: applicationawareclusterresourcequotas/status
      verbs: patch
      when:
      - "!dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: pods
      verbs: patch
      when:
      - "!dryRunClient"
    - from: namespace
      group: aaq.kubevirt.io
      namespace: ${1}
      resources: aaqjobqueueconfigs
      verbs: create
      when:
      - "!dryRunClient"
    - from: namespace
      group: aaq.kubevirt.io
      namespace: ${1}
      resources: aaqjobqueueconfigs/status applicationawareresourcequotas/status
      verbs: patch
      when:
      - "!dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: create
      when:
      - "!dryRunClient !dryRunServer"
    - from: namespace
      group: kubevirt.io
      namespace: ${1}
      resources: virtualmachineinstancemigrations virtualmachineinstances
      verbs: list
      when:
      - "!vmiCalculatorIgnoreVmiCalculator"
    - group: kubevirt.io
      resources: kubevirts
      verbs: list
      when:
      - "!vmiCalculatorVmiPodUsage !vmiCalculatorVirtualResources !vmiCalculatorDedicatedVirtualResources !vmiCalculatorIgnoreVmiCalculator"
    - from: controllerNamespace
      group: coordination.k8s.io
      name: aaq-controller
      namespace: ${1}
      resources: leases
      verbs: list
      when:
      - controllerNamespace
    - from: namespace
      group: batch
      namespace: ${1}
      resources: jobs
      verbs: list
      when:
      - wholeJobs
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: wholeJobs vmiCalculator controllerNamespace namespace dryRun timeout lease as asGroup asUid
  metrics:
    args: --request-timeout=1m
    extraFlags: --dry-run --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: netcon.janog.gr.jp
      resources: problemenvironments workers
      verbs: list
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problems
      verbs: list
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: namespace timeout as asGroup asUid
  place:
    args: --request-timeout=1m
    extraFlags: --drain --drain-selector --lose-each --per-node --scheduler-config --dry-run --selector --output --no-headers --max-changes --now --save-snapshot --approved --ignore-cluster --lease --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --exit-code --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: ""
      resources: limitranges namespaces nodes persistentvolumeclaims persistentvolumes pods replicationcontrollers services
      verbs: list
    - group: apps
      resources: daemonsets deployments replicasets statefulsets
      verbs: list
    - group: batch
      resources: cronjobs jobs
      verbs: list
    - group: node.k8s.io
      resources: runtimeclasses
      verbs: list
    - group: policy
      resources: poddisruptionbudgets
      verbs: list
    - group: scheduling.k8s.io
      resources: priorityclasses
      verbs: list
    - group: storage.k8s.io
      resources: csidrivers csinodes csistoragecapacities storageclasses volumeattachments
      verbs: list
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: namespace timeout as asGroup asUid
  problems:
    args: --max-changes=10 --max-deletes=20 --request-timeout=1m
    extraFlags: --max-deletes --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problems
      verbs: get list
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problemenvironments
      verbs: list
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problemenvironments
      verbs: create delete
      when:
      - "!dryRunClient"
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problems/status
      verbs: patch
      when:
      - "!dryRunClient"
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problems/finalizers
      verbs: update
      when:
      - "!dryRunClient"
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: namespace dryRun timeout lease as asGroup asUid
  rebalance:
    args: --max-changes=10 --request-timeout=1m
    extraFlags: --allow --max-unavailable --scheduler-config --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: ""
      resources: nodes pods
      verbs: list
    - from: namespace
      group: policy
      namespace: ${1}
      resources: poddisruptionbudgets
      verbs: list
    - from: namespace
      group: ""
      namespace: ${1}
      resources: pods/eviction
      verbs: create
      when:
      - "!dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: create
      when:
      - "!dryRunClient !dryRunServer"
    - group: ""
      resources: persistentvolumeclaims persistentvolumes replicationcontrollers services
      verbs: list
      when:
      - "!unguarded"
    - group: apps
      resources: replicasets statefulsets
      verbs: list
      when:
      - "!unguarded"
    - group: storage.k8s.io
      resources: csidrivers csinodes csistoragecapacities storageclasses volumeattachments
      verbs: list
      when:
      - "!unguarded"
    - group: ""
      resources: namespaces
      verbs: list
      when:
      - "!unguarded"
      - policyConfigmap
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: list
      when:
      - cooldown
    - group: metrics.k8s.io
      resources: nodes pods
      verbs: list
      when:
      - policyConfigmap
    - group: scheduling.k8s.io
      resources: priorityclasses
      verbs: list
      when:
      - policyConfigmap
    - from: policyConfigmap
      group: ""
      name: ${2}
      namespace: ${1}
      resources: configmaps
      verbs: get
      when:
      - policyConfigmap
    - from: namespace
      group: ""
      namespace: ${1}
      resources: persistentvolumeclaims
      verbs: list
      when:
      - policyConfigmap unguarded
    - from: namespace
      group: apps
      namespace: ${1}
      resources: replicasets
      verbs: list
      when:
      - unguarded cooldown
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: policyConfigmap unguarded cooldown namespace dryRun timeout lease as asGroup asUid
  scores:
    args: --request-timeout=1m
    extraFlags: --cpu-weight --memory-weight --memory-threshold --temperature --random-seed --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: netcon.janog.gr.jp
      resources: workers
      verbs: list
      when:
      - "!nodes"
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problemenvironments
      verbs: get list
      when:
      - "!nodes"
    - from: namespace
      group: netcon.janog.gr.jp
      namespace: ${1}
      resources: problemenvironments problemenvironments/status
      verbs: patch
      when:
      - "!nodes !dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: create
      when:
      - "!nodes !dryRunClient !dryRunServer"
    - group: ""
      resources: nodes
      verbs: list
      when:
      - nodes
    - group: metrics.k8s.io
      resources: nodes
      verbs: list
      when:
      - nodes
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: nodes namespace dryRun timeout lease as asGroup asUid
  spread:
    args: --max-changes=5 --request-timeout=1m
    extraFlags: --min-ready-seconds --max-per-domain --include-protected --exclude-namespace --controller-name --allow --scheduler-config --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "say which pods belong together: name workloads (deploy/web), or give -l SELECTOR or --by-owner"
      when:
      - "!byOwner !workloadsDeployment !workloadsStatefulSet !workloadsReplicaSet !selector"
    - because: the argument '--by-owner' cannot be used with '[KIND/NAME]...'
      when:
      - byOwner workloadsDeployment
      - byOwner workloadsStatefulSet
      - byOwner workloadsReplicaSet
    - because: the argument '--even' cannot be used with '--ignore-room'
      when:
      - even ignoreRoom
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - from: namespace
      group: policy
      namespace: ${1}
      resources: poddisruptionbudgets
      verbs: list
    - from: namespace
      group: ""
      namespace: ${1}
      resources: pods/eviction
      verbs: create
      when:
      - "!dryRunClient"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: create
      when:
      - "!dryRunClient !dryRunServer"
    - from: namespace
      group: ""
      namespace: ${1}
      resources: pods
      verbs: list
      when:
      - "!fit !even"
      - ignoreRoom
    - from: namespace
      group: apps
      namespace: ${1}
      resources: replicasets statefulsets
      verbs: list
      when:
      - "!fit !even maxUnavailable"
      - ignoreRoom maxUnavailable
    - group: ""
      resources: nodes
      verbs: list
      when:
      - "!ignoreRoom"
      - topologyKey
    - from: namespace
      group: apps
      namespace: ${1}
      resources: deployments
      verbs: list
      when:
      - byOwner
      - workloadsDeployment
    - from: namespace
      group: apps
      namespace: ${1}
      resources: replicasets
      verbs: list
      when:
      - byOwner
      - workloadsReplicaSet
    - from: namespace
      group: apps
      namespace: ${1}
      resources: statefulsets
      verbs: list
      when:
      - byOwner
      - workloadsStatefulSet
    - from: namespace
      group: ""
      namespace: ${1}
      resources: events
      verbs: list
      when:
      - cooldown
    - group: ""
      resources: namespaces persistentvolumeclaims persistentvolumes pods replicationcontrollers services
      verbs: list
      when:
      - fit !ignoreRoom
      - even
    - group: apps
      resources: replicasets statefulsets
      verbs: list
      when:
      - fit !ignoreRoom
      - even
    - group: storage.k8s.io
      resources: csidrivers csinodes csistoragecapacities storageclasses volumeattachments
      verbs: list
      when:
      - fit !ignoreRoom
      - even
    - from: operator
      group: ${2}
      name: ${3}
      resources: ${1}
      verbs: get
      when:
      - operator
    - from: operator
      group: ${2}
      name: ${3}
      resources: ${1}/status
      verbs: patch
      when:
      - operator !dryRunClient
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: byOwner workloads selector fit even ignoreRoom topologyKey maxUnavailable cooldown operator namespace dryRun timeout lease as asGroup asUid
  workers:
    args: --request-timeout=1m
    extraFlags: --namespace --selector --output --no-headers --max-changes --exit-code --now --save-snapshot --approved --ignore-cluster --concurrency --metrics-file --pushgateway --kubeconfig --context --request-timeout --chunk-size --disable-compression --cluster --user --server --certificate-authority --client-certificate --client-key --tls-server-name --insecure-skip-tls-verify --verbose --log-format
    refusals:
    - because: "the following required arguments were not provided: --as <USER>"
      when:
      - "!asAccount !as asGroup"
      - "!asAccount !as asUid"
    rules:
    - group: netcon.janog.gr.jp
      resources: workers
      verbs: get list
    - from: leaseNamespace
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: list
    - group: netcon.janog.gr.jp
      resources: workers/status
      verbs: patch
      when:
      - "!dryRunClient"
    - group: ""
      namespace: default
      resources: events
      verbs: create
      when:
      - "!dryRunClient !dryRunServer"
    - from: lease
      group: coordination.k8s.io
      namespace: ${1}
      resources: leases
      verbs: create
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: lease
      group: coordination.k8s.io
      name: ${2}
      namespace: ${1}
      resources: leases
      verbs: get patch
      when:
      - "!dryRunClient !dryRunServer lease"
    - from: as
      group: ""
      name: ${1}
      resources: users
      verbs: impersonate
      when:
      - as
    - from: asAccount
      group: ""
      name: ${2}
      namespace: ${1}
      resources: serviceaccounts
      verbs: impersonate
      when:
      - asAccount
    - from: asGroup
      group: ""
      name: ${1}
      resources: groups
      verbs: impersonate
      when:
      - asGroup
    - from: asUid
      group: authentication.k8s.io
      name: ${1}
      resources: uids
      verbs: impersonate
      when:
      - asUid
    values: leaseNamespace dryRun timeout lease as asGroup asUid
values:
  as:
    cases:
    - name: asAccount
      pattern: ^system:serviceaccount:([^:]+):(.+)$
    - name: as
      pattern: ^(.+)$
    flag: --as
  asGroup:
    cases:
    - name: asGroup
      pattern: ^(.+)$
    flag: --as-group
  asUid:
    cases:
    - name: asUid
      pattern: ^(.+)$
    flag: --as-uid
  byOwner:
    cases:
    - name: byOwner
      pattern: ^true$
    flag: --by-owner
  controllerNamespace:
    cases:
    - name: controllerNamespace
      pattern: ^([-a-z0-9]+)$
    flag: --controller-namespace
  cooldown:
    cases:
    - name: cooldown
      pattern: ^[1-9][0-9]*[hms](?:[0-9]+[ms])*$
    flag: --cooldown
  dryRun:
    cases:
    - name: dryRunClient
      pattern: ^(?:true|client)$
    - name: dryRunServer
      pattern: ^server$
    flag: --dry-run
  estimators:
    cases:
    - name: estimators
      pattern: ^true$
    flag: --estimators
  even:
    cases:
    - name: even
      pattern: ^true$
    flag: --even
  fit:
    cases:
    - name: fit
      pattern: ^true$
    flag: --fit
  gardenNamespace:
    cases:
    - name: gardenNamespace
      pattern: ^([-a-z0-9]+)$
    flag: --garden-namespace
  ignoreRoom:
    cases:
    - name: ignoreRoom
      pattern: ^true$
    flag: --ignore-room
  lease:
    cases:
    - name: lease
      pattern: ^([-a-z0-9]+)/([-.a-z0-9]+)$
    flag: --lease
  leaseNamespace:
    cases:
    - name: leaseNamespace
      pattern: ^([-a-z0-9]+)$
    flag: --lease-namespace
  maxUnavailable:
    cases:
    - name: maxUnavailable
      pattern: ^[1-9][0-9]*%?$
    flag: --max-unavailable
  namespace:
    cases:
    - name: namespace
      pattern: ^([-a-z0-9]*)$
    flag: --namespace
  nodes:
    cases:
    - name: nodes
      pattern: ^true$
    flag: --nodes
  operator:
    cases:
    - name: operator
      pattern: ^([a-z0-9]+s)\.([-.a-z0-9]+)/([-.a-z0-9]+)$
    flag: --operator
  policyConfigmap:
    cases:
    - name: policyConfigmap
      pattern: ^([-a-z0-9]+)/([-.a-z0-9]+)$
    flag: --policy-configmap
  selector:
    cases:
    - name: selector
      pattern: ^.+$
    flag: --selector
  strategy:
    cases:
    - name: strategySameRegion
      pattern: ^SameRegion$
    - name: strategyMinimalDistance
      pattern: ^MinimalDistance$
    flag: --strategy
  timeout:
    cases:
    - name: timeout
      pattern: ^[1-9][0-9]*[hms](?:[0-9]+[ms])*$
    flag: --timeout
  topologyKey:
    cases:
    - name: topologyKey
      pattern: ^.+$
    flag: --topology-key
  unguarded:
    cases:
    - name: unguarded
      pattern: ^true$
    flag: --unguarded
  vmiCalculator:
    cases:
    - name: vmiCalculatorVmiPodUsage
      pattern: ^VmiPodUsage$
    - name: vmiCalculatorVirtualResources
      pattern: ^VirtualResources$
    - name: vmiCalculatorDedicatedVirtualResources
      pattern: ^DedicatedVirtualResources$
    - name: vmiCalculatorGuestEffectiveResources
      pattern: ^GuestEffectiveResources$
    - name: vmiCalculatorIgnoreVmiCalculator
      pattern: ^IgnoreVmiCalculator$
    flag: --vmi-calculator
  wholeJobs:
    cases:
    - name: wholeJobs
      pattern: ^true$
    flag: --whole-jobs
  workloads:
    cases:
    - name: workloadsDeployment
      pattern: ^(?:deploy|deployment)/[-.a-z0-9]+$
    - name: workloadsStatefulSet
      pattern: ^(?:sts|statefulset)/[-.a-z0-9]+$
    - name: workloadsReplicaSet
      pattern: ^(?:rs|replicaset)/[-.a-z0-9]+$
    flag: ""
