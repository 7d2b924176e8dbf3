apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../service]
nameSuffix: -console
labels:
  - pairs: {app.kubernetes.io/component: console}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, console]
      - op: add
        path: /spec/template/spec/containers/0/env
        value:
          - {name: TALLYPORT_CONSOLE_LISTEN, value: ":7080"}
          # It calls with its users' tokens, and has none of its own.
          - {name: TALLYPORT_SERVICE_TOKEN_FILE, value: ""}
      - op: add
        path: /spec/template/spec/containers/0/ports/-
        value: {name: https, containerPort: 7080}
      - op: add
        path: /spec/template/spec/volumes/1/secret/items
        value: [{key: token.pub, path: token.pub}]
  - target: {kind: Service}
    patch: |-
      - op: add
        path: /spec/ports/-
        value: {name: https, port: 7080, targetPort: https}
