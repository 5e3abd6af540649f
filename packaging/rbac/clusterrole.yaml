# All that Batchscope reads, across the cluster. It changes nothing.
#   kubectl create clusterrolebinding NAME --clusterrole batchscope --user USER
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: batchscope
rules:
  # Nodes and what they offer; pods for their requests and the GPUs that jobs hold.
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
  # CPU and memory in use; that of pods for what jobs use, a node's detail and the rebalancing preview.
  - {apiGroups: [metrics.k8s.io], resources: [nodes, pods], verbs: [get, list]}
  # The cluster's own metrics, whose resources its adapter names.
  - {apiGroups: [custom.metrics.k8s.io, external.metrics.k8s.io], resources: ["*"], verbs: [get, list]}
  # The devices that are handed out through DRA, and who holds them.
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, devicetaintrules, resourceclaims, resourceclaimtemplates, resourceslices]
    verbs: [list, watch]
  # Volcano's load thresholds and queue plugins. Helm names the ConfigMap after its release.
  - {apiGroups: [""], resources: [configmaps], resourceNames: [volcano-scheduler-configmap], verbs: [get]}
  # Its UID tells that two contexts lead to one cluster.
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
  # Services that jobs create and delete, for the Activity page.
  - {apiGroups: [""], resources: [services], verbs: [list, watch]}

  # Jobs.
  - {apiGroups: [batch, batch.volcano.sh], resources: [jobs], verbs: [list, watch]}
  - {apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [list, watch]}
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, mxjobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [list, watch]
  - {apiGroups: [trainer.kubeflow.org], resources: [trainjobs], verbs: [list, watch]}
  # A TrainJob's pods are described in its runtime.
  - apiGroups: [trainer.kubeflow.org]
    resources: [clustertrainingruntimes, trainingruntimes]
    verbs: [list, watch]
  - {apiGroups: [ray.io], resources: [rayclusters, rayjobs, rayservices], verbs: [list, watch]}
  - {apiGroups: [workload.codeflare.dev], resources: [appwrappers], verbs: [list, watch]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications], verbs: [list, watch]}
  - {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [list, watch]}
  - {apiGroups: [apps], resources: [deployments, statefulsets], verbs: [list, watch]}

  # Queues, and why a job waits.
  - {apiGroups: [""], resources: [events], verbs: [list]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [provisioningrequests], verbs: [list, watch]}
  - apiGroups: [kueue.x-k8s.io]
    resources: [admissionchecks, clusterqueues, cohorts, localqueues, resourceflavors, workloads]
    verbs: [list, watch]
  - {apiGroups: [scheduling.run.ai, scheduling.volcano.sh], resources: [podgroups, queues], verbs: [list, watch]}
  - {apiGroups: [scheduling.x-k8s.io], resources: [podgroups], verbs: [list, watch]}
  # Whether an autoscaler is bringing a node.
  - {apiGroups: [karpenter.sh], resources: [nodeclaims, nodepools], verbs: [list, watch]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [cluster-autoscaler-status], verbs: [get]}
  # Kueue and its ClusterQueues select namespaces by their labels.
  - {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
  # A job's position: Kueue reports it, and in Volcano's and KAI's queues it goes by PriorityClass.
  - {apiGroups: [visibility.kueue.x-k8s.io], resources: [clusterqueues/pendingworkloads], verbs: [get]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list, watch]}

  # What a new job would ask for, and its priority. These are read only to simulate a manifest.
  - {apiGroups: [""], resources: [limitranges], verbs: [list]}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloadpriorityclasses], verbs: [list]}

  # Which integrations are enabled: Kueue's Deployment names its ConfigMap. If a Helm release or an
  # overlay gave that another name, add it here; the Sources page shows it.
  - {apiGroups: [""], resources: [configmaps], resourceNames: [kueue-manager-config], verbs: [get]}

  # Why the metrics API is down, and which namespace Kueue is in if its labels were changed.
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames:
      - v1beta1.metrics.k8s.io
      - v1beta1.visibility.kueue.x-k8s.io
      - v1beta2.visibility.kueue.x-k8s.io
    verbs: [get]
