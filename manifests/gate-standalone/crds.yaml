# Just enough of Application-Aware Quota's kinds for `kubectl sched gate`, with the same fields.
# Never apply this where AAQ is installed: it would replace AAQ's own definitions.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applicationawareresourcequotas.aaq.kubevirt.io
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  group: aaq.kubevirt.io
  scope: Namespaced
  names:
    kind: ApplicationAwareResourceQuota
    plural: applicationawareresourcequotas
    shortNames: [arq, arqs]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Used, type: string, jsonPath: .status.used}
    - {name: Hard, type: string, jsonPath: .spec.hard}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              hard:
                type: object
                additionalProperties:
                  x-kubernetes-int-or-string: true
                  pattern: '^\+?(\d{1,18}(\.\d{0,18})?[numk]?|\.\d{1,18}[numk]?|\d{1,12}(\.\d{0,18})?([KMG]i|[MG])|\d{1,5}(\.\d{0,18})?([TPE]i?|[eE][-+]?1?\d))$'
                  minimum: 0
              scopes:
                type: array
                items: {type: string}
              scopeSelector:
                type: object
                properties:
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required: [scopeName, operator]
                      properties:
                        scopeName: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
          status:
            description: Written by the pass.
            type: object
            x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applicationawareclusterresourcequotas.aaq.kubevirt.io
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  group: aaq.kubevirt.io
  scope: Cluster
  names:
    kind: ApplicationAwareClusterResourceQuota
    plural: applicationawareclusterresourcequotas
    shortNames: [acrq, acrqs]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Used, type: string, jsonPath: .status.total.used}
    - {name: Hard, type: string, jsonPath: .spec.quota.hard}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [quota, selector]
            properties:
              quota:
                type: object
                properties:
                  hard:
                    type: object
                    additionalProperties:
                      x-kubernetes-int-or-string: true
                      pattern: '^\+?(\d{1,18}(\.\d{0,18})?[numk]?|\.\d{1,18}[numk]?|\d{1,12}(\.\d{0,18})?([KMG]i|[MG])|\d{1,5}(\.\d{0,18})?([TPE]i?|[eE][-+]?1?\d))$'
                      minimum: 0
                  scopes:
                    type: array
                    items: {type: string}
                  scopeSelector:
                    type: object
                    properties:
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required: [scopeName, operator]
                          properties:
                            scopeName: {type: string}
                            operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                            values: {type: array, items: {type: string}}
              selector:
                type: object
                properties:
                  annotations: {type: object, nullable: true, additionalProperties: {type: string}}
                  labels:
                    type: object
                    nullable: true
                    properties:
                      matchLabels: {type: object, additionalProperties: {type: string}}
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: {type: string}
                            operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                            values: {type: array, items: {type: string}}
          status:
            description: Written by the pass.
            type: object
            x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: aaqjobqueueconfigs.aaq.kubevirt.io
  labels:
    app.kubernetes.io/name: kubectl-sched
spec:
  group: aaq.kubevirt.io
  scope: Namespaced
  names:
    kind: AAQJobQueueConfig
    plural: aaqjobqueueconfigs
    shortNames: [aaqjqc, aaqjqcs]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Promised, type: string, jsonPath: .status.podsInJobQueue}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object}
          status:
            description: The namespace's lock, and the pods that its holder is about to release.
            type: object
            properties:
              controllerLock: {type: object, additionalProperties: {type: boolean}}
              podsInJobQueue: {type: array, items: {type: string}}
