apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -reporting
labels:
  - pairs: {app.kubernetes.io/component: reporting}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, reporting]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_REPORTING_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: reporting-database-url}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: reporting, path: service}]
