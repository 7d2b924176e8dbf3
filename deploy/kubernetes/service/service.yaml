apiVersion: v1
kind: Service
metadata:
  name: tallyport
spec:
  # Headless: a client spreads its calls over the pods that DNS gives it. Behind one address, its
  # one connection would stay with one pod.
  clusterIP: None
  ports:
    - {name: grpc, port: 7070, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
