# Each service with two replicas, TLS and tokens. PostgreSQL, Redis, Temporal and the three Secrets
# are yours to provide: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tallyport
resources: [sku-mapping, inventory, dispatch, transfer, reconciliation, channel-sync, reporting, console]
labels:
  - pairs: {app.kubernetes.io/name: tallyport}
    includeSelectors: true
configMapGenerator:
  - name: tallyport
    envs: [settings.env]
