{{- if .Values.prometheusRule.enabled -}}
{{- $labels := merge (dict "app.kubernetes.io/name" "kubectl-sched" "app.kubernetes.io/instance" .Release.Name) (default dict .Values.prometheusRule.labels) (default dict .Values.labels) -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- toYaml (dict "name" .Release.Name "namespace" .Release.Namespace "labels" $labels) | nindent 2 }}
spec: {{- .Files.Get "alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
