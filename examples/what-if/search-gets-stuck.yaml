# member2 has scaled search down, and the pod that went was the running one.
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec: {replicas: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: search-85c9-d8fnb, namespace: shop}
status: {phase: Failed}
