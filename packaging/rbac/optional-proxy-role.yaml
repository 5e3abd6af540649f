# Optional: reading an operator's or a GPU exporter's /metrics page through the API server's proxy.
#
# It is apart, and a Role, because it lets its holder send a GET to any port of any pod in the
# namespace, past network policies. Apply it only where those run:
#   kubectl apply -n kubeflow -f optional-proxy-role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: batchscope-proxy
rules:
  - {apiGroups: [""], resources: [pods/proxy], verbs: [get]}
