apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -inventory
labels:
  - pairs: {app.kubernetes.io/component: inventory}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, inventory]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_INVENTORY_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: inventory-database-url}}
          - name: TALLYPORT_REDIS_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: redis-url}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: inventory, path: service}]
