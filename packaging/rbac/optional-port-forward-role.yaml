# Optional: reaching Kueue's /metrics page, which from Kueue 0.11 refuses the API server's proxy.
#
# It is apart, and a Role, because it lets its holder open a connection to any port of any pod in the
# namespace. Apply it only where Kueue runs:
#   kubectl apply -n kueue-system -f optional-port-forward-role.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: batchscope-port-forward
rules:
  # A WebSocket upgrade is a get; newer API servers also ask for create.
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
