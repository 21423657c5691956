{{- $data := .Files.Get "passes.yaml" | fromYaml -}}
{{- range $key := $data.ownLabels -}}
  {{- if hasKey (default dict $.Values.labels) $key -}}
    {{- fail (printf "labels: %s is set already, and tells the jobs apart" $key) -}}
  {{- end -}}
{{- end -}}
{{- range $subcommand, $given := .Values.passes -}}
  {{- if $given.enabled -}}
    {{- $values := deepCopy $given -}}
    {{- $pass := get $data.passes $subcommand -}}
    {{- $name := printf "%s-%s" $.Release.Name $subcommand -}}
    {{- $home := $.Release.Namespace -}}
    {{- $labels := merge (dict "app.kubernetes.io/name" "kubectl-sched" "app.kubernetes.io/instance" $name) (default dict $.Values.labels) -}}
    {{- $job := dict "data" $data "all" $.Values "subcommand" $subcommand "pass" $pass "values" $values "name" $name "home" $home -}}
    {{- $_ := set $job "metadata" (dict "name" $name "namespace" $home "labels" $labels) -}}
    {{- $_ := set $job "args" (concat (list $subcommand) (ternary (list "--all-namespaces") list (empty $values.namespace)) (splitList " " $pass.args)) -}}
    {{- $_ := set $job "holding" dict -}}
    {{- $_ := set $job "moreRules" list -}}
    {{- /* A read-only job needs no lease, and so no right to write one. */ -}}
    {{- if not (or $values.lease $values.dryRun $values.nodes) -}}
      {{- $_ := set $values "lease" (printf "%s/%s" $home $name) -}}
    {{- end -}}
    {{- if $values.policy }}{{ include "kubectl-sched.policy" $job }}{{ end -}}
    {{- include "kubectl-sched.readValues" $job -}}
    {{- include "kubectl-sched.check" $job -}}
    {{- include "kubectl-sched.rbac" $job -}}
    {{- if not $values.rbacOnly }}{{ include "kubectl-sched.cronJob" $job }}{{ end -}}
  {{- end -}}
{{- end }}
