---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-scores
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-scores
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-scores
    app.kubernetes.io/name: kubectl-sched
  name: kube-system:kubectl-sched-scores
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - netcon.janog.gr.jp
  resources:
  - problemenvironments
  verbs:
  - get
  - list
  - patch
- apiGroups:
  - netcon.janog.gr.jp
  resources:
  - workers
  verbs:
  - list
- apiGroups:
  - netcon.janog.gr.jp
  resources:
  - problemenvironments/status
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-scores
    app.kubernetes.io/name: kubectl-sched
  name: kube-system:kubectl-sched-scores
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-system:kubectl-sched-scores
subjects:
- kind: ServiceAccount
  name: kubectl-sched-scores
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-scores
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-scores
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
  - kubectl-sched-scores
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
    app.kubernetes.io/instance: kubectl-sched-scores
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-scores
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubectl-sched-scores
subjects:
- kind: ServiceAccount
  name: kubectl-sched-scores
  namespace: kube-system
---
apiVersion: batch/v1
kind: CronJob
metadata:
  labels:
    app.kubernetes.io/instance: kubectl-sched-scores
    app.kubernetes.io/name: kubectl-sched
  name: kubectl-sched-scores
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
            app.kubernetes.io/instance: kubectl-sched-scores
            app.kubernetes.io/name: kubectl-sched
        spec:
          automountServiceAccountToken: true
          containers:
          - args:
            - scores
            - --all-namespaces
            - --timeout=4m
            - --request-timeout=1m
            - --lease=kube-system/kubectl-sched-scores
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
          serviceAccountName: kubectl-sched-scores
          terminationGracePeriodSeconds: 30
  schedule: "* * * * *"
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
