---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-deschedule
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-deschedule
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-deschedule
    app.kubernetes.io/name: kubectl-sched
  name: kube-system:kubectl-sched-deschedule
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - list
- apiGroups:
  - cluster.karmada.io
  resources:
  - clusters/proxy
  verbs:
  - get
- apiGroups:
  - cluster.karmada.io
  resources:
  - clusters
  verbs:
  - list
- apiGroups:
  - work.karmada.io
  resources:
  - resourcebindings
  verbs:
  - get
  - list
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-deschedule
    app.kubernetes.io/name: kubectl-sched
  name: kube-system:kubectl-sched-deschedule
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-system:kubectl-sched-deschedule
subjects:
- kind: ServiceAccount
  name: kubectl-sched-deschedule
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-deschedule
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-deschedule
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
  - kubectl-sched-deschedule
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
    app.kubernetes.io/instance: kubectl-sched-deschedule
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-deschedule
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubectl-sched-deschedule
subjects:
- kind: ServiceAccount
  name: kubectl-sched-deschedule
  namespace: kube-system
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-deschedule
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-deschedule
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
            app.kubernetes.io/instance: kubectl-sched-deschedule
            app.kubernetes.io/name: kubectl-sched
        spec:
          automountServiceAccountToken: true
          containers:
          - args:
            - deschedule
            - --all-namespaces
            - --fit
            - --cooldown=30m
            - --max-changes=10
            - --timeout=4m
            - --request-timeout=1m
            - --lease=kube-system/kubectl-sched-deschedule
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
          serviceAccountName: kubectl-sched-deschedule
          terminationGracePeriodSeconds: 30
  schedule: "*/2 * * * *"
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
