{{- /* Fills in the CronJob that `kubectl sched manifests` prints too. */ -}}
{{- define "kubectl-sched.cronJob" -}}
{{- $cronJob := set (deepCopy .data.cronJob) "metadata" .metadata -}}
{{- $_ := set $cronJob.spec "schedule" .values.schedule -}}
{{- with .all.timeZone }}{{ $_ := set $cronJob.spec "timeZone" . }}{{ end -}}

{{- /* Templates can read a duration only by adding it to a date. */ -}}
{{- $start := toDate "2006-01-02" "2000-01-01" -}}
{{- $timeout := sub ($start | mustDateModify .values.timeout | unixEpoch) (unixEpoch $start) -}}
{{- $job := set $cronJob.spec.jobTemplate.spec "activeDeadlineSeconds" (add $timeout .data.deadlineMargin) -}}
{{- $_ := set $job.template.metadata "labels" .metadata.labels -}}

{{- $pod := set $job.template.spec "serviceAccountName" .name -}}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" -}}
  {{- with get $.all $field }}{{ $_ := set $pod $field . }}{{ end -}}
{{- end -}}
{{- $container := set (first $pod.containers) "image" (printf "%s:%s" .all.image.repository .all.image.tag) -}}
{{- $_ := set $container "resources" .all.resources -}}
{{- $args := .args -}}
{{- with .values.kubeconfigSecret -}}
  {{- $args = append $args (printf "--kubeconfig=%s" $.data.kubeconfig.path) -}}
  {{- $_ := set $pod "automountServiceAccountToken" false -}}
  {{- $_ := set $pod "volumes" (list (dict "name" "kubeconfig" "secret" (dict "secretName" .))) -}}
  {{- $_ := set $container "volumeMounts" (list (dict "name" "kubeconfig" "mountPath" $.data.kubeconfig.folder "readOnly" true)) -}}
{{- end -}}
{{- range .values.extraArgs }}{{ $args = append $args (include "kubectl-sched.word" .) }}{{ end -}}
{{- $_ := set $container "args" $args }}
---
{{ toYaml $cronJob }}
{{- end -}}

{{- /* Helm reads a number in a file as a float, and would print a large one with an exponent. */ -}}
{{- define "kubectl-sched.word" -}}
{{- ternary . (int64 .) (kindIs "string" .) -}}
{{- end -}}
