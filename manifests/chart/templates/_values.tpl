{{- /* From one pass's values to its flags and cases. Each template gets the dict that passes.yaml makes for it. */ -}}

{{- /* Appends the typed values to .args, and puts the words that match each case in .holding. */ -}}
{{- define "kubectl-sched.readValues" -}}
{{- range $name := splitList " " .pass.values -}}
  {{- $typed := get $.data.values $name -}}
  {{- $value := get $.values $name -}}
  {{- range $item := ternary $value (list $value) (kindIs "slice" $value) -}}
    {{- $word := ternary (toString $item) "" (not (empty $item)) -}}
    {{- if $item -}}
      {{- $arg := ternary (printf "%s=%s" $typed.flag $word) $word (ne $typed.flag "") -}}
      {{- $_ := set $ "args" (append $.args (ternary $typed.flag $arg (kindIs "bool" $item))) -}}
    {{- end -}}
    {{- range $case := $typed.cases -}}
      {{- if regexMatch $case.pattern $word -}}
        {{- $words := append (dig $case.name "words" list $.holding) $word -}}
        {{- $_ := set $.holding $case.name (dict "value" $name "pattern" $case.pattern "words" $words) -}}
        {{- break -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{- /* Not empty if one of the clauses in .when holds, or if there is none. */ -}}
{{- define "kubectl-sched.holds" -}}
{{- range $clause := .when -}}
  {{- $holds := true -}}
  {{- range $case := splitList " " $clause -}}
    {{- $holds = and $holds (ne (hasPrefix "!" $case) (hasKey $.holding (trimPrefix "!" $case))) -}}
  {{- end -}}
  {{- if $holds }}yes{{ end -}}
{{- else -}}
  yes
{{- end -}}
{{- end -}}

{{- /* Fails on values that do not go together, and on extraArgs for which the roles would be wrong. */ -}}
{{- define "kubectl-sched.check" -}}
{{- $path := printf "passes.%s" .subcommand -}}
{{- if gt (len .name) (int .data.longestName) -}}
  {{- fail (printf "%s: the name %s is longer than %v characters; shorten the release's" $path .name .data.longestName) -}}
{{- end -}}
{{- range $refusal := .pass.refusals -}}
  {{- if include "kubectl-sched.holds" (dict "when" $refusal.when "holding" $.holding) -}}
    {{- fail (printf "%s: as flags, its values are refused: %s" $path $refusal.because) -}}
  {{- end -}}
{{- end -}}
{{- range $word := toStrings .values.extraArgs -}}
  {{- $mayHoldALogin := and (contains "@" $word) (not (regexMatch "^--(context|member-context|cluster|user)=" $word)) -}}
  {{- if or $mayHoldALogin (regexMatch "-----BEGIN|LS0tLS1CRUdJTi" $word) -}}
    {{- fail (printf "%s.extraArgs: a word holds a login or a key, which anyone who may read the CronJob would see" $path) -}}
  {{- end -}}
  {{- $flag := regexFind "^-[^=]*" $word -}}
  {{- range $name := splitList " " $.pass.values -}}
    {{- $typed := get $.data.values $name -}}
    {{- $isTyped := and $flag (eq $flag $typed.flag) -}}
    {{- range $case := $typed.cases -}}
      {{- $isTyped = or $isTyped (and (not $typed.flag) (regexMatch $case.pattern $word)) -}}
    {{- end -}}
    {{- if $isTyped -}}
      {{- fail (printf "%s.extraArgs: give %s as the value %s.%s, which the job's roles or deadline follow" $path (default $word $flag) $path $name) -}}
    {{- end -}}
  {{- end -}}
  {{- if and $flag (not (has $flag (splitList " " $.pass.extraFlags))) -}}
    {{- fail (printf "%s.extraArgs: %s has no place there; it takes --FLAG=VALUE with these: %s" $path $flag $.pass.extraFlags) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
