# One team's jobs. Batchscope shows them with its totals marked partial, and no nodes.
#   kubectl apply -n NAMESPACE -f role.yaml
#   kubectl create rolebinding NAME -n NAMESPACE --role batchscope --user USER
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: batchscope
rules:
  # The GPUs that jobs hold.
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  # What they claim through DRA. Whether those devices are GPUs takes the cluster's DeviceClasses too.
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceclaimtemplates], verbs: [list, watch]}
  # Services that jobs create and delete, for the Activity page.
  - {apiGroups: [""], resources: [services], verbs: [list, watch]}

  # Jobs.
  - {apiGroups: [batch, batch.volcano.sh], resources: [jobs], verbs: [list, watch]}
  - {apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [list, watch]}
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, mxjobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [list, watch]
  - {apiGroups: [trainer.kubeflow.org], resources: [trainingruntimes, trainjobs], verbs: [list, watch]}
  - {apiGroups: [ray.io], resources: [rayclusters, rayjobs, rayservices], verbs: [list, watch]}
  - {apiGroups: [workload.codeflare.dev], resources: [appwrappers], verbs: [list, watch]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications], verbs: [list, watch]}
  - {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [list, watch]}

  # Queues, and why a job waits.
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [provisioningrequests], verbs: [list, watch]}
  - {apiGroups: [kueue.x-k8s.io], resources: [localqueues, workloads], verbs: [list, watch]}
  - apiGroups: [scheduling.run.ai, scheduling.volcano.sh, scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [list, watch]
  # A job's position among those of all namespaces.
  - {apiGroups: [visibility.kueue.x-k8s.io], resources: [localqueues/pendingworkloads], verbs: [get]}
  # What a new job would ask for. These are read only to simulate a manifest.
  - {apiGroups: [""], resources: [limitranges], verbs: [list]}
