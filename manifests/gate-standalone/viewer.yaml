# Whoever has the role `view`, `edit` or `admin` in a namespace can see its quotas and its lock, and so ask
# `kubectl sched explain` why a pod waits. Cluster quotas show only to those who are bound cluster-wide.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sched-gate-viewer
  labels:
    app.kubernetes.io/name: kubectl-sched
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [aaq.kubevirt.io]
  resources: [applicationawareresourcequotas, applicationawareclusterresourcequotas, aaqjobqueueconfigs]
  verbs: [get, list, watch]
