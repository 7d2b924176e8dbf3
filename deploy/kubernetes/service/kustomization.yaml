# What every service has. Its own folder adds its name and its secrets.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, budget.yaml]
