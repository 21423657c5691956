# Generated: see docs/development.md.
apiVersion: v2
appVersion: "0.1.0"
description: Run Kubernetes scheduling controllers as single, explainable passes
name: kubectl-sched
type: application
version: "0.1.0"
