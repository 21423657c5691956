{{- /* The ServiceAccount of one pass, and its roles. */ -}}
{{- define "kubectl-sched.rbac" -}}
{{- $account := dict "kind" "ServiceAccount" "name" .name "namespace" .home }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- toYaml .metadata | nindent 2 }}
{{- if or .values.rbacOnly (not .values.kubeconfigSecret) -}}
  {{- include "kubectl-sched.grant" (dict "job" . "subject" $account "leftOut" list) -}}
  {{- /* AAQ's controller, which gate must impersonate, may update but not patch. */ -}}
  {{- if and (eq .subcommand "gate") .values.as -}}
    {{- $subject := dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" .values.as -}}
    {{- if hasKey .holding "asAccount" -}}
      {{- $parts := splitn ":" 4 .values.as -}}
      {{- $subject = dict "kind" "ServiceAccount" "namespace" $parts._2 "name" $parts._3 -}}
    {{- end -}}
    {{- include "kubectl-sched.grant" (dict "job" . "subject" $subject "leftOut" .data.ofTheJobItself "suffix" ":as") -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- /* Binds .subject to the rules that hold for .job, except those from the values in .leftOut. */ -}}
{{- define "kubectl-sched.grant" -}}
{{- $job := .job -}}
{{- $byNamespace := dict -}}
{{- range $rule := concat $job.pass.rules $job.moreRules -}}
  {{- $from := default (dict "pattern" "^$" "words" (list "")) (get $job.holding (default "" $rule.from)) -}}
  {{- if and (include "kubectl-sched.holds" (dict "when" $rule.when "holding" $job.holding)) (not (has $from.value $.leftOut)) -}}
    {{- range $word := $from.words -}}
      {{- $filled := dict -}}
      {{- range $field := list "namespace" "group" "resources" "name" -}}
        {{- $_ := set $filled $field (regexReplaceAll $from.pattern $word (get $rule $field)) -}}
      {{- end -}}
      {{- $granted := dict "apiGroups" (list $filled.group) "resources" (splitList " " $filled.resources) "verbs" (splitList " " $rule.verbs) -}}
      {{- with $filled.name }}{{ $_ := set $granted "resourceNames" (list .) }}{{ end -}}
      {{- $_ := set $byNamespace $filled.namespace (append (dig $filled.namespace list $byNamespace) $granted) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- range $namespace, $rules := $byNamespace -}}
  {{- $kind := ternary "ClusterRole" "Role" (empty $namespace) -}}
  {{- /* Outside its own namespace, the name must not collide with another release's. */ -}}
  {{- $name := ternary $job.name (printf "%s:%s%s" $job.home $job.name (default "" $.suffix)) (and (eq $namespace $job.home) (empty $.suffix)) -}}
  {{- $metadata := dict "name" $name "labels" $job.metadata.labels -}}
  {{- with $namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- toYaml (uniq $rules) | nindent 0 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {{- toYaml (dict "apiGroup" "rbac.authorization.k8s.io" "kind" $kind "name" $name) | nindent 2 }}
subjects: {{- toYaml (list $.subject) | nindent 0 }}
{{- end -}}
{{- end -}}
