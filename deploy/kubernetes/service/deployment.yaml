apiVersion: apps/v1
kind: Deployment
metadata:
  name: tallyport
spec:
  replicas: 2
  # A gRPC client asks DNS at most every 30 s. Slower than that, a roll-out always leaves it a
  # replica that it knows of.
  minReadySeconds: 35
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      automountServiceAccountToken: false
      # These would be variables that start with TALLYPORT_, like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tallyport}
      containers:
        - name: tallyport
          image: tallyport
          envFrom:
            - configMapRef: {name: tallyport}
          ports:
            - {name: grpc, containerPort: 7070}
            - {name: metrics, containerPort: 9464}
          # Over HTTP, since gRPC probes cannot do TLS. A start may wait 10 minutes for a migration.
          startupProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            # Lets DNS drop the pod before its clients are sent to ask again.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /etc/tallyport/tls, readOnly: true}
            # Not with subPath, which would keep revocations from a running pod.
            - {name: tokens, mountPath: /etc/tallyport/tokens, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: tallyport-tls, defaultMode: 0440}
        - name: tokens
          secret: {secretName: tallyport-tokens, defaultMode: 0440}
