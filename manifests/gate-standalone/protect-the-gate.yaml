# Only those who may take a namespace's lock may lift the gate there: the pass's ServiceAccount,
# whatever it is called, and cluster administrators. The roles `admin` and `edit` do not suffice.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kubectl-sched-gate
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [UPDATE]}
  matchConditions:
  - name: lifts-the-gate
    expression: >-
      oldObject.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'ApplicationAwareQuotaGate')
      && !object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'ApplicationAwareQuotaGate')
  validations:
  - expression: >-
      authorizer.group('aaq.kubevirt.io').resource('aaqjobqueueconfigs').subresource('status')
      .namespace(request.namespace).check('patch').allowed()
    reason: Forbidden
    message: only `kubectl sched gate` and cluster administrators may lift the gate ApplicationAwareQuotaGate
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kubectl-sched-gate
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  policyName: kubectl-sched-gate
  validationActions: [Deny]
