# The demo's jobs that never start, each for another reason. They are in the namespace "sandbox".
# Objects are listed under their GROUP/VERSION/PLURAL.
shared:
  - &small {containers: [{name: main, resources: {requests: {cpu: 100m, memory: 256Mi}}}]}
  - &oneGpu
    tolerations: &onGpuNodes [{key: nvidia.com/gpu, operator: Exists}]
    containers: [{name: main, resources: {limits: {cpu: 4, memory: 16Gi, nvidia.com/gpu: 1}}}]
  - &eightGpus
    tolerations: *onGpuNodes
    containers: [{name: main, resources: {limits: {cpu: 32, memory: 256Gi, nvidia.com/gpu: 8}}}]
  - &gaudis {containers: [{name: main, resources: {limits: {cpu: 100m, habana.ai/gaudi: 4}}}]}
  - &inSandbox {namespace: sandbox}
  - &job {apiVersion: batch/v1, kind: Job, controller: true}
  - &mainQueue {kueue.x-k8s.io/queue-name: main}

objects:
  /v1/namespaces:
    - metadata: {name: sandbox, labels: {team: sandbox}}

  /v1/nodes:
    - metadata: {name: cloud-burst, labels: {type: virtual-kubelet, karpenter.sh/nodepool: virtual}}
      spec: {taints: [{key: virtual-kubelet.io/provider, effect: NoSchedule}]}
      status:
        allocatable: {cpu: 10000, memory: 4Ti, nvidia.com/gpu: 100}
        conditions: [{type: Ready, status: "True"}]

  kueue.x-k8s.io/v1beta2/admissionchecks:
    - {metadata: {name: budget}, spec: {controllerName: example.com/budget}}

  kueue.x-k8s.io/v1beta2/clusterqueues:
    - metadata: {name: sandbox}
      spec:
        queueingStrategy: StrictFIFO
        namespaceSelector: {matchLabels: {team: sandbox}}
        admissionChecksStrategy: {admissionChecks: [{name: budget}]}
        resourceGroups: [{flavors: [{name: reserved, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]}]
      status:
        pendingWorkloads: 2
        flavorsReservation: [{name: reserved, resources: [{name: nvidia.com/gpu, total: 1}]}]

  kueue.x-k8s.io/v1beta2/localqueues:
    - {metadata: {<<: *inSandbox, name: main}, spec: {clusterQueue: sandbox}}

  kueue.x-k8s.io/v1beta2/workloads:
    - metadata: {<<: *inSandbox, name: job-big-sweep, ownerReferences: [{<<: *job, uid: sandbox/big-sweep}]}
      spec: {queueName: main, podSets: [{name: main, count: 2, template: {spec: *eightGpus}}]}
    - metadata: {<<: *inSandbox, name: job-quick-test, ownerReferences: [{<<: *job, uid: sandbox/quick-test}]}
      spec: {queueName: main, podSets: [{name: main, count: 1, template: {spec: *oneGpu}}]}
    - metadata: {<<: *inSandbox, name: job-typo, ownerReferences: [{<<: *job, uid: sandbox/typo}]}
      spec: {queueName: mian, podSets: [{name: main, count: 1, template: {spec: *oneGpu}}]}
    - metadata: {<<: *inSandbox, name: job-approval, ownerReferences: [{<<: *job, uid: sandbox/approval}]}
      spec: {queueName: main, podSets: [{name: main, count: 1, template: {spec: *oneGpu}}]}
      status:
        conditions: [{type: QuotaReserved, status: "True"}]
        admission:
          clusterQueue: sandbox
          podSetAssignments: [{flavors: {nvidia.com/gpu: reserved}, resourceUsage: {nvidia.com/gpu: 1}}]
        admissionChecks: [{name: budget, state: Pending, message: the team's budget is being checked}]

  batch/v1/jobs:
    - metadata: {<<: *inSandbox, name: big-sweep, labels: *mainQueue}
      spec: {suspend: true, parallelism: 2, template: {spec: *eightGpus}}
    - metadata: {<<: *inSandbox, name: quick-test, labels: *mainQueue}
      spec: {suspend: true, template: {spec: *oneGpu}}
    - metadata: {<<: *inSandbox, name: typo, labels: {kueue.x-k8s.io/queue-name: mian}}
      spec: {suspend: true, template: {spec: *oneGpu}}
    - metadata: {<<: *inSandbox, name: approval, labels: *mainQueue}
      spec: {suspend: true, template: {spec: *oneGpu}}
    - {metadata: {<<: *inSandbox, name: gaudi-port}, spec: {template: {spec: *gaudis}}}
    - {metadata: {<<: *inSandbox, name: needs-disk}, spec: {template: {spec: *small}}}
    - {metadata: {<<: *inSandbox, name: bad-image}, spec: {template: {spec: *small}}}
    - {metadata: {<<: *inSandbox, name: no-secret}, spec: {template: {spec: *small}}}
    - {metadata: {<<: *inSandbox, name: crashes}, spec: {template: {spec: *small}}}

  trainer.kubeflow.org/v1alpha1/clustertrainingruntimes:
    - metadata: {name: torch-distributed}
      spec:
        mlPolicy: {numNodes: 2}
        template:
          spec:
            replicatedJobs:
              - name: node
                template:
                  metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
                  spec: {template: {spec: {containers: [{name: node, resources: {requests: {cpu: 8}}}]}}}

  trainer.kubeflow.org/v1alpha1/trainjobs:
    - metadata: {<<: *inSandbox, name: over-limit}
      spec: {runtimeRef: {name: torch-distributed}, trainer: {resourcesPerNode: {requests: {memory: 64Gi}}}}

  /v1/pods:
    - metadata: {<<: *inSandbox, name: gaudi-port-0, ownerReferences: [{<<: *job, uid: sandbox/gaudi-port}]}
      spec: *gaudis
      status:
        phase: Pending
        conditions:
          - {type: PodScheduled, status: "False", reason: Unschedulable, message: No node has habana.ai/gaudi}
    - metadata: {<<: *inSandbox, name: needs-disk-0, ownerReferences: [{<<: *job, uid: sandbox/needs-disk}]}
      spec: *small
      status:
        phase: Pending
        conditions:
          - type: PodScheduled
            status: "False"
            reason: Unschedulable
            message: "0/144 nodes are available: pod has unbound immediate PersistentVolumeClaims."
    - metadata: {<<: *inSandbox, name: bad-image-0, ownerReferences: [{<<: *job, uid: sandbox/bad-image}]}
      spec: {<<: *small, nodeName: gke-prod-eu-general-pool-7c1e9f3a-23}
      status:
        phase: Pending
        containerStatuses:
          - name: main
            state: {waiting: {reason: ImagePullBackOff, message: Back-off pulling image "example.com/train:lastest"}}
    - metadata: {<<: *inSandbox, name: no-secret-0, ownerReferences: [{<<: *job, uid: sandbox/no-secret}]}
      spec: {<<: *small, nodeName: gke-prod-eu-general-pool-7c1e9f3a-23}
      status:
        phase: Pending
        containerStatuses: [{name: main, state: {waiting: {reason: ContainerCreating}}}]
    - metadata: {<<: *inSandbox, name: crashes-0, ownerReferences: [{<<: *job, uid: sandbox/crashes}]}
      spec: {<<: *small, nodeName: gke-prod-eu-general-pool-7c1e9f3a-23}
      status:
        phase: Running
        containerStatuses:
          - name: main
            restartCount: 7
            state: {waiting: {reason: CrashLoopBackOff}}
            lastState: {terminated: {exitCode: 1, startedAt: 3 minutes ago, finishedAt: 2 minutes ago}}

  /v1/events:
    - metadata: {<<: *inSandbox, name: over-limit.refused}
      involvedObject: {<<: *inSandbox, name: over-limit, uid: sandbox/over-limit}
      type: Warning
      reason: FailedCreate
      message: >-
        Error creating: pods "over-limit-node-0" is forbidden: exceeded quota: sandbox-limit,
        requested: requests.memory=64Gi, used: requests.memory=1Gi, limited: requests.memory=32Gi
    - metadata: {<<: *inSandbox, name: no-secret-0.mount}
      involvedObject: {<<: *inSandbox, name: no-secret-0, uid: sandbox/no-secret-0}
      type: Warning
      reason: FailedMount
      message: 'MountVolume.SetUp failed for volume "token": secret "hub-token" not found'
