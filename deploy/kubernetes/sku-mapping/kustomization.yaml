apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -sku-mapping
labels:
  - pairs: {app.kubernetes.io/component: sku-mapping}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, sku-mapping]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_SKU_MAPPING_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: sku-mapping-database-url}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: sku-mapping, path: service}]
