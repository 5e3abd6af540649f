# Optional: reading pods' logs, to say why a job failed and to show them in the window.
#
# It is apart because logs can hold secrets. Bind it only in the namespaces whose logs the user may see:
#   kubectl create rolebinding NAME -n NAMESPACE --clusterrole batchscope-logs --user USER
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: batchscope-logs
rules:
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
