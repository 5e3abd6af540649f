# Optional: an identity that may read Kueue's /metrics page, and nothing else.
#
# From Kueue 0.11 that page wants a token. Batchscope asks for a ten-minute one for this ServiceAccount,
# so that the pod never sees your own. If Kueue is not in kueue-system, change the namespace throughout.
#   kubectl apply -f kueue-metrics-reader.yaml
#   kubectl apply -n kueue-system -f optional-port-forward-role.yaml
#   kubectl create rolebinding NAME -n kueue-system --role batchscope-port-forward --user USER
#   kubectl create rolebinding NAME-token -n kueue-system --role batchscope-metrics-token --user USER
apiVersion: v1
kind: ServiceAccount
metadata: {name: batchscope-metrics, namespace: kueue-system}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: batchscope-metrics}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: batchscope-metrics}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: batchscope-metrics}
subjects:
  - {kind: ServiceAccount, name: batchscope-metrics, namespace: kueue-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: batchscope-metrics-token, namespace: kueue-system}
rules:
  - {apiGroups: [""], resources: [serviceaccounts/token], resourceNames: [batchscope-metrics], verbs: [create]}
