apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -dispatch
labels:
  - pairs: {app.kubernetes.io/component: dispatch}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, dispatch]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_DISPATCH_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: dispatch-database-url}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: dispatch, path: service}]
