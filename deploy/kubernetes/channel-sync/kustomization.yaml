apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -channel-sync
labels:
  - pairs: {app.kubernetes.io/component: channel-sync}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, channel-sync]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - name: TALLYPORT_CHANNEL_SYNC_DATABASE_URL
            valueFrom: {secretKeyRef: {name: tallyport, key: channel-sync-database-url}}
          - name: TALLYPORT_CHANNEL_SYNC_KEYS
            valueFrom: {secretKeyRef: {name: tallyport, key: channel-sync-keys}}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: channel-sync, path: service}]
