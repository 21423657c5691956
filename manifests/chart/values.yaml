# Generated: see docs/development.md.
# The jobs run in the release's namespace. Managed clusters such as GKE Autopilot refuse kube-system.

# No image is published: build the Containerfile, and name your copy. A tag may end in @sha256:DIGEST.
image:
  repository: localhost/kubectl-sched
  tag: "0.1.0"

# Such as [{name: registry}].
imagePullSecrets: []

# Of each job's container.
resources:
  limits:
    memory: 208Mi
  requests:
    cpu: 100m
    memory: 72Mi

# Run only on nodes with these labels.
nodeSelector: {}

# As in a pod's spec.
tolerations: []

# For every object, and the pods.
labels: {}

# Of the schedules, such as Europe/Berlin; empty for kube-controller-manager's.
timeZone: ""

# The alerts, for the Prometheus operator. They need passes with --pushgateway in their extraArgs.
prometheusRule:
  enabled: false
  labels: {}

# Each is off until it is turned on. A value that several have is explained at the first.
passes:
  # Release the replicas that a Karmada member cluster cannot place.
  deschedule:
    enabled: false
    schedule: "*/2 * * * *"
    # Let what was changed rest this long; remembered in events, which last an hour by default.
    cooldown: "30m"
    # Ask every other member's estimator, at karmada-scheduler-estimator-NAME.karmada-system.svc:10352.
    estimators: false
    # Decide only in this namespace, with Roles wherever the kinds allow; empty for all.
    namespace: ""
    # true only reports, and may only read; `server` also has the server try each write.
    dryRun: false
    # Start no write after this long; report, and exit with status 1.
    timeout: "4m"
    # Hold this Lease, as NAMESPACE/NAME; empty for one of the job's own name, if it writes.
    lease: ""
    # Act as this user or service account.
    as: ""
    # Act as a member of this group (repeatable).
    asGroup: []
    # Act as a user with this UID.
    asUid: ""
    # Run against another API server, by the key `kubeconfig` of this Secret.
    kubeconfigSecret: ""
    # Install only the ServiceAccount and its RBAC, for that other server.
    rbacOnly: false
    # Any other flags, such as --max-changes=3.
    extraArgs: []

  # Release the gated pods that fit their application-aware quotas.
  gate:
    enabled: false
    schedule: "* * * * *"
    # Release the pods that a Job runs at once together or not at all.
    wholeJobs: false
    # How to charge virtual machines.
    vmiCalculator: ""
    # The namespace in which AAQ's controller holds its Lease.
    controllerNamespace: ""
    namespace: ""
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Give each new Gardener shoot a seed.
  assign-seed:
    enabled: false
    schedule: "* * * * *"
    # How near a seed must be.
    strategy: ""
    # Where the region ConfigMaps are.
    gardenNamespace: "garden"
    namespace: ""
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Evict pods of one workload that share a node, so that their replacements land apart.
  spread:
    enabled: false
    schedule: "*/10 * * * *"
    # Group pods by their controller; DaemonSets, Jobs and bare pods are left alone.
    byOwner: true
    # Spread these workloads, such as deploy/web or sts/db; needs byOwner: false.
    workloads: []
    # Decide only on subjects with these labels.
    selector: ""
    # Evict only where kube-scheduler would put the replacement somewhere better.
    fit: true
    # Level each group over the domains instead of capping it, for more replicas than domains; implies --fit.
    even: false
    # Evict even if no other node has room; overrides --fit.
    ignoreRoom: false
    # Spread over the values of this node label instead of over nodes.
    topologyKey: ""
    # Evict no pod of a workload that has this many unavailable, unless a disruption budget covers it.
    maxUnavailable: "25%"
    cooldown: "30m"
    # Report to this OpenShift operator, such as authentications.operator.openshift.io/cluster.
    operator: ""
    namespace: ""
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Run a policy of kubernetes-sigs/descheduler once, and evict only where that helps.
  rebalance:
    enabled: false
    schedule: "*/10 * * * *"
    # A DeschedulerPolicy, as text or as an object; empty for the built-in one.
    policy: null
    # Read the policy from this ConfigMap, such as a running descheduler's.
    policyConfigmap: ""
    # Evict exactly what the descheduler would, without checking where the replacements land.
    unguarded: false
    cooldown: ""
    namespace: ""
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Say where kube-scheduler would put each pending pod, or rehearse a drain or an outage.
  place:
    enabled: false
    schedule: "0 * * * *"
    namespace: ""
    timeout: "4m"
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Show how much room the nodes have left, or count how many more replicas fit.
  capacity:
    enabled: false
    schedule: "0 * * * *"
    namespace: ""
    timeout: "4m"
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Score NETCON's workers by load, and place new problem environments on them.
  scores:
    enabled: false
    schedule: "* * * * *"
    # Score the cluster's Nodes instead, and change nothing.
    nodes: false
    namespace: ""
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Keep each NETCON problem's pool of spare environments at its size.
  problems:
    enabled: false
    schedule: "* * * * *"
    namespace: ""
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Set each NETCON worker's readiness from its Lease.
  workers:
    enabled: false
    schedule: "* * * * *"
    # Where the workers' Leases are; -n has no effect.
    leaseNamespace: "netcon"
    dryRun: false
    timeout: "4m"
    lease: ""
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []

  # Print the gauges of NETCON's problems, environments and workers, as Prometheus text.
  metrics:
    enabled: false
    schedule: "* * * * *"
    namespace: ""
    timeout: "4m"
    as: ""
    asGroup: []
    asUid: ""
    kubeconfigSecret: ""
    rbacOnly: false
    extraArgs: []
