apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -transfer
labels:
  - pairs: {app.kubernetes.io/component: transfer}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, transfer]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_TRANSFER_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: transfer-database-url}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: transfer, path: service}]
