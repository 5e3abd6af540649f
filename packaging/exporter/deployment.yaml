# Runs `batchscope serve` in the cluster, under a ServiceAccount of its own. docs/exporter.md has the steps.
apiVersion: v1
kind: Namespace
metadata:
  name: batchscope
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: batchscope, namespace: batchscope}
---
# The role is that of rbac/clusterrole.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: batchscope-exporter}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: batchscope}
subjects:
  - {kind: ServiceAccount, name: batchscope, namespace: batchscope}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: batchscope, namespace: batchscope}
data:
  # Prometheus keeps the past, so the pod's own history is short. A context's settings go under "in-cluster".
  settings.json: |
    {"version": 1, "history": {"days": 2, "mebibytes": 256}, "contexts": {"in-cluster": {"scraping": true}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batchscope, namespace: batchscope}
spec:
  # Two would report every figure twice.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: batchscope}
  template:
    metadata:
      labels: {app.kubernetes.io/name: batchscope}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      serviceAccountName: batchscope
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: batchscope
          # Replace this with the image that you built from the Containerfile.
          image: batchscope:local
          args: [serve, --listen, ":9464"]
          env:
            - {name: HOME, value: /var/lib/batchscope}
            - {name: XDG_CONFIG_HOME, value: /etc/xdg}
          ports:
            - {name: metrics, containerPort: 9464}
          readinessProbe:
            tcpSocket: {port: metrics}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /var/lib/batchscope}
            - {name: settings, mountPath: /etc/xdg/batchscope, readOnly: true}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: settings, configMap: {name: batchscope}}
---
apiVersion: v1
kind: Service
metadata:
  name: batchscope
  namespace: batchscope
  labels: {app.kubernetes.io/name: batchscope}
spec:
  selector: {app.kubernetes.io/name: batchscope}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
