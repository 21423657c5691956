# Gates every new pod in a namespace labelled kubectl-sched/gate=enabled.
# `kubectl sched manifests gate --standalone --kubernetes-version VERSION` prints this in the API version of any server.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: kubectl-sched-gate
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector:
      matchLabels:
        kubectl-sched/gate: enabled
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
  matchConditions:
  # The server rejects a pod that has both a node and a gate.
  - name: not-already-placed
    expression: object.spec.?nodeName.orValue('') == ''
  # If the pass's own pod were gated, nobody would release it. Anyone can set the label, so the
  # pod must also run as a ServiceAccount that may list aaqs. Every role of the pass may, and since
  # that kind is cluster-wide, no tenant can grant it.
  - name: not-the-pass-itself
    expression: >-
      !(object.metadata.?labels[?'app.kubernetes.io/name'].orValue('') == 'kubectl-sched'
      && object.spec.?serviceAccountName.orValue('') != ''
      && authorizer.serviceAccount(request.namespace, object.spec.serviceAccountName)
      .group('aaq.kubevirt.io').resource('aaqs').check('list').allowed())
  mutations:
  - patchType: ApplyConfiguration
    applyConfiguration:
      expression: >-
        Object{spec: Object.spec{schedulingGates: [Object.spec.schedulingGates{name: 'ApplicationAwareQuotaGate'}]}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: kubectl-sched-gate
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  policyName: kubectl-sched-gate
