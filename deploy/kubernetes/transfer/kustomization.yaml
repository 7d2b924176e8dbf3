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
          # The webhook is off until the Secret has this key.
          - name: TALLYPORT_CARRIER_WEBHOOK_SECRET
            valueFrom: {secretKeyRef: {name: tallyport, key: carrier-webhook-secret, optional: true}}
          - {name: TALLYPORT_CARRIER_WEBHOOK_LISTEN, value: ":7081"}
      - op: add
        path: /spec/template/spec/containers/0/ports/-
        value: {name: carriers, containerPort: 7081}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}, {key: transfer, path: service}]
  - target: {kind: Service}
    patch: |-
      - op: add
        path: /spec/ports/-
        value: {name: carriers, port: 7081, targetPort: carriers}
