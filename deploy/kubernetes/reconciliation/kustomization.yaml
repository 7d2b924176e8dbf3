apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -reconciliation
labels:
  - pairs: {app.kubernetes.io/component: reconciliation}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, reconciliation]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_RECONCILIATION_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: reconciliation-database-url}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: reconciliation, path: service}]
