# Generated: see docs/development.md.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubectl-sched
spec:
  # Example Prometheus rules for passes that push their metrics. Scrape the Pushgateway with honor_labels: true.
  groups:
  - name: kubectl-sched
    rules:
    - alert: SchedPassNotSucceeding
      # The second half catches a pass that has never succeeded.
      expr: >-
        time() - kubectl_sched_last_success_timestamp_seconds{dry_run=""} > 1800
        or kubectl_sched_success{dry_run=""} == 0
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: "{{ $labels.pass }} is failing or no longer runs; see the log of its last Job."
    - alert: SchedWritesFailing
      expr: kubectl_sched_actions{result="Failed"} > 0
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "{{ $value }} writes of {{ $labels.pass }} failed in its last pass."
    - alert: SchedSubjectsStuck
      expr: kubectl_sched_decisions{outcome="Wait", reason=~"NoSeed|NoWorker|MemberUnavailable|Unplaced|CreateRefused|RolloutStalled|MayMoveWhole|InvalidQuota|Unreadable|ChangeLimit"} > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: "{{ $value }} subjects of {{ $labels.pass }} wait with {{ $labels.reason }}; ask kubectl sched explain."
    - alert: SchedPodsWaitingAtGate
      expr: kubectl_sched_oldest_waiting_pod_age_seconds{dry_run=""} > 3600
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: "A pod in {{ $labels.namespace }} has waited at the gate for {{ $value | humanizeDuration }}; ask kubectl sched gate -n {{ $labels.namespace }} --dry-run."
