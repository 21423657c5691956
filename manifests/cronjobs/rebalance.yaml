---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-rebalance
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-rebalance
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-rebalance
    app.kubernetes.io/name: kubectl-sched
  name: kube-system:kubectl-sched-rebalance
rules:
- apiGroups:
  - ""
  resources:
  - events
  - pods/eviction
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - namespaces
  - nodes
  - persistentvolumeclaims
  - persistentvolumes
  - pods
  - replicationcontrollers
  - services
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - replicasets
  - statefulsets
  verbs:
  - list
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
- apiGroups:
  - storage.k8s.io
  resources:
  - csidrivers
  - csinodes
  - csistoragecapacities
  - storageclasses
  - volumeattachments
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-rebalance
    app.kubernetes.io/name: kubectl-sched
  name: kube-system:kubectl-sched-rebalance
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-system:kubectl-sched-rebalance
subjects:
- kind: ServiceAccount
  name: kubectl-sched-rebalance
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-rebalance
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-rebalance
  namespace: kube-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - kubectl-sched-rebalance
  resources:
  - leases
  verbs:
  - get
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-rebalance
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-rebalance
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubectl-sched-rebalance
subjects:
- kind: ServiceAccount
  name: kubectl-sched-rebalance
  namespace: kube-system
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-rebalance
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-rebalance
  namespace: kube-system
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      activeDeadlineSeconds: 300
      backoffLimit: 0
      template:
        metadata:
          labels:
            app.kubernetes.io/instance: kubectl-sched-rebalance
            app.kubernetes.io/name: kubectl-sched
        spec:
          automountServiceAccountToken: true
          containers:
          - args:
            - rebalance
            - --all-namespaces
            - --max-changes=10
            - --timeout=4m
            - --request-timeout=1m
            - --lease=kube-system/kubectl-sched-rebalance
            image: localhost/kubectl-sched:0.1.0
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
          serviceAccountName: kubectl-sched-rebalance
          terminationGracePeriodSeconds: 30
  schedule: "*/10 * * * *"
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
