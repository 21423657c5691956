{{- /* Ships rebalance's policy in a ConfigMap, and points the pass at it. */ -}}
{{- define "kubectl-sched.policy" -}}
{{- if .values.policyConfigmap -}}
  {{- fail "passes.rebalance: give either policy or policyConfigmap" -}}
{{- end -}}
{{- $_ := set .values "policyConfigmap" (printf "%s/%s" .home .name) -}}
{{- $text := ternary .values.policy (toYaml .values.policy) (kindIs "string" .values.policy) -}}
{{- $policy := fromYaml $text -}}
{{- if ne (toString $policy.kind) "DeschedulerPolicy" -}}
  {{- fail "passes.rebalance.policy: it is no DeschedulerPolicy" -}}
{{- end -}}
{{- if regexMatch "://[^/\\s]*@" $text -}}
  {{- fail "passes.rebalance.policy: a URL holds a login; use a token in a Secret" -}}
{{- end -}}
{{- /* The rules for a policy in a ConfigMap grant no Secret, since they cannot know which. */ -}}
{{- range $provider := $policy.metricsProviders -}}
  {{- with dig "prometheus" "authToken" "secretReference" dict $provider -}}
    {{- /* Without either, the rule would be for every Secret. */ -}}
    {{- if not (regexMatch "^[-a-z0-9]+/[-.a-z0-9]+$" (printf "%s/%s" .namespace .name)) -}}
      {{- fail "passes.rebalance.policy: a secretReference needs the namespace and the name of a Secret" -}}
    {{- end -}}
    {{- $_ := set $ "moreRules" (append $.moreRules (dict "namespace" .namespace "name" .name "resources" "secrets" "verbs" "get")) -}}
  {{- end -}}
{{- end -}}
{{- /* The pass reads it from the server that it runs against. */ -}}
{{- if or .values.rbacOnly (not .values.kubeconfigSecret) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- toYaml .metadata | nindent 2 }}
data: {{- toYaml (dict "policy.yaml" $text) | nindent 2 }}
{{- end -}}
{{- end -}}
