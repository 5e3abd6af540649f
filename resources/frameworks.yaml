# The framework catalogue. docs/frameworks.md explains the fields.
version: 1

shared:
  - &jobPods
    template: template
    count: [{path: parallelism, atMost: completions}]
  - &replicaPods
    template: template
    count: [{path: replicas}]
  - &rayWorkerPods
    template: template
    count: [{path: replicas}, {path: numOfHosts, atLeast: 1}]
  - &kubeflow
    group: kubeflow.org
    podLabel: training.kubeflow.org/job-name
    started: status.startTime
    finished: status.completionTime
    states:
      # A TFJob can end with both final conditions true; Failed is then the later.
      - {state: failed, condition: Failed}
      - {state: succeeded, condition: Succeeded}
      - {state: suspended, when: {spec.runPolicy.suspend: true}}
      - {state: suspended, condition: Suspended}
      - {state: restarting, condition: Restarting}
      - {state: running, condition: Running}

frameworks:
  - name: Job
    group: batch
    plural: jobs
    versions: [v1]
    builtIn: true
    kueue: batch/job
    podLabel: batch.kubernetes.io/job-name
    started: status.startTime
    finished: status.completionTime
    failures: status.failed
    states:
      - {state: failed, condition: Failed}
      - {state: succeeded, condition: Complete}
      - {state: suspended, when: {spec.suspend: true}}
      # Not status.active, which also counts pods that no node will take.
      - {state: running, positive: status.ready}
    pods:
      - {<<: *jobPods, each: spec}

  - name: JobSet
    group: jobset.x-k8s.io
    plural: jobsets
    kueue: jobset.x-k8s.io/jobset
    restarts: status.restarts
    podLabel: jobset.sigs.k8s.io/jobset-name
    states:
      - {state: failed, condition: Failed}
      - {state: succeeded, condition: Completed}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: running, positive: "status.replicatedJobsStatus[].ready"}
    pods:
      - each: spec.replicatedJobs[]
        template: template.spec.template
        count: [{path: replicas}, {path: template.spec.parallelism, atMost: template.spec.completions}]

  - <<: *kubeflow
    name: PyTorchJob
    plural: pytorchjobs
    kueue: kubeflow.org/pytorchjob
    counters: pytorch
    pods: [{<<: *replicaPods, each: spec.pytorchReplicaSpecs.*}]

  - <<: *kubeflow
    name: TFJob
    plural: tfjobs
    kueue: kubeflow.org/tfjob
    counters: tensorflow
    pods: [{<<: *replicaPods, each: spec.tfReplicaSpecs.*}]

  - <<: *kubeflow
    name: XGBoostJob
    plural: xgboostjobs
    kueue: kubeflow.org/xgboostjob
    counters: xgboost
    pods: [{<<: *replicaPods, each: spec.xgbReplicaSpecs.*}]

  - <<: *kubeflow
    name: PaddleJob
    plural: paddlejobs
    kueue: kubeflow.org/paddlejob
    counters: paddle
    pods: [{<<: *replicaPods, each: spec.paddleReplicaSpecs.*}]

  - <<: *kubeflow
    name: JAXJob
    plural: jaxjobs
    kueue: kubeflow.org/jaxjob
    counters: jax
    pods: [{<<: *replicaPods, each: spec.jaxReplicaSpecs.*}]

  - <<: *kubeflow
    name: MXJob
    plural: mxjobs
    kueue: kubeflow.org/mxjob
    counters: mxnet
    pods: [{<<: *replicaPods, each: spec.mxReplicaSpecs.*}]

  - <<: *kubeflow
    name: MPIJob
    plural: mpijobs
    versions: [v2beta1, v1]
    kueue: kubeflow.org/mpijob
    counters: mpi
    pods:
      - {<<: *replicaPods, each: spec.mpiReplicaSpecs.Launcher}
      - {each: spec.mpiReplicaSpecs.Worker, template: template, count: [{path: replicas, default: 0}]}

  - name: TrainJob
    group: trainer.kubeflow.org
    plural: trainjobs
    kueue: trainer.kubeflow.org/trainjob
    podLabel: jobset.sigs.k8s.io/jobset-name
    states:
      - {state: failed, condition: Failed}
      - {state: succeeded, condition: Complete}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: suspended, condition: Suspended}
      - {state: running, positive: "status.jobsStatus[].ready"}
    runtime: spec.runtimeRef.name
    pods: [{each: spec.trainer, resources: resourcesPerNode, count: [{path: numNodes}]}]

  - name: RayJob
    group: ray.io
    plural: rayjobs
    versions: [v1]
    kueue: ray.io/rayjob
    podLabel: ray.io/cluster
    podLabelValue: status.rayClusterName
    started: status.startTime
    finished: status.endTime
    failures: status.failed
    states:
      - {state: succeeded, when: {status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}}
      - {state: failed, when: {status.jobDeploymentStatus: [Complete, Failed, ValidationFailed]}}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: restarting, when: {status.jobDeploymentStatus: Retrying}}
      - {state: running, when: {status.jobDeploymentStatus: Running}}
      - {state: running, when: {status.jobStatus: RUNNING}}
    pods:
      - {each: spec.rayClusterSpec.headGroupSpec, template: template}
      - {<<: *rayWorkerPods, each: "spec.rayClusterSpec.workerGroupSpecs[]"}

  - name: RayCluster
    group: ray.io
    plural: rayclusters
    versions: [v1]
    kueue: ray.io/raycluster
    podLabel: ray.io/cluster
    states:
      - {state: suspended, when: {spec.suspend: true}}
      - {state: running, when: {status.state: ready}}
    pods:
      - {each: spec.headGroupSpec, template: template}
      - {<<: *rayWorkerPods, each: "spec.workerGroupSpecs[]"}

  - name: RayService
    group: ray.io
    plural: rayservices
    versions: [v1]
    kueue: ray.io/rayservice
    podLabel: ray.io/cluster
    podLabelValue: status.activeServiceStatus.rayClusterName
    states:
      - {state: suspended, when: {spec.rayClusterConfig.suspend: true}}
      - {state: running, condition: Ready}
    pods:
      - {each: spec.rayClusterConfig.headGroupSpec, template: template}
      - {<<: *rayWorkerPods, each: "spec.rayClusterConfig.workerGroupSpecs[]"}

  - name: Volcano Job
    kind: Job
    group: batch.volcano.sh
    plural: jobs
    podLabel: volcano.sh/job-name
    queue: spec.queue
    runtimeMap: spec.plugins
    runtimeKeys: [pytorch, tensorflow, mpi, ray]
    finished: status.state.lastTransitionTime
    restarts: status.retryCount
    states:
      - {state: failed, when: {status.state.phase: [Failed, Terminating, Terminated]}}
      - {state: succeeded, when: {status.state.phase: Completed}}
      - {state: suspended, when: {status.state.phase: [Aborting, Aborted]}}
      - {state: restarting, when: {status.state.phase: Restarting}}
      - {state: running, when: {status.state.phase: [Running, Completing]}}
    pods:
      - {each: "spec.tasks[]", template: template, count: [{path: replicas, default: 0}]}

  - name: AppWrapper
    group: workload.codeflare.dev
    plural: appwrappers
    kueue: workload.codeflare.dev/appwrapper
    podLabel: workload.codeflare.dev/appwrapper
    restarts: status.resettingCount
    wraps: spec.components[].template
    states:
      - {state: failed, when: {status.phase: Failed}}
      - {state: succeeded, when: {status.phase: Succeeded}}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: restarting, when: {status.phase: Resetting}}
      - {state: running, condition: PodsReady}

  - name: SparkApplication
    group: sparkoperator.k8s.io
    plural: sparkapplications
    kueue: sparkoperator.k8s.io/sparkapplication
    podLabel: sparkoperator.k8s.io/app-name
    finished: status.terminationTime
    states:
      - {state: failed, when: {status.applicationState.state: [FAILED, SUBMISSION_FAILED]}}
      - {state: succeeded, when: {status.applicationState.state: COMPLETED}}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: restarting, when: {status.applicationState.state: [PENDING_RERUN, INVALIDATING]}}
      - {state: running, when: {status.applicationState.state: [RUNNING, SUCCEEDING, FAILING]}}
    pods:
      - {each: spec.driver, gpus: gpu.quantity}
      - {each: spec.executor, gpus: gpu.quantity, count: [{path: instances}]}

  - name: LeaderWorkerSet
    group: leaderworkerset.x-k8s.io
    plural: leaderworkersets
    kueue: leaderworkerset.x-k8s.io/leaderworkerset
    podLabel: leaderworkerset.sigs.k8s.io/name
    states: &serving
      - {state: running, positive: status.readyReplicas}
    pods:
      - each: spec
        template: leaderWorkerTemplate.leaderTemplate
        otherTemplate: leaderWorkerTemplate.workerTemplate
        count: [{path: replicas}]
      - each: spec
        template: leaderWorkerTemplate.workerTemplate
        count: [{path: replicas}, {path: leaderWorkerTemplate.size, plus: -1}]

  - &managedOnly
    name: Deployment
    group: apps
    plural: deployments
    versions: [v1]
    builtIn: true
    onlyWhenManaged: true
    kueue: deployment
    # No pod has this label. The decoder works it out from the ReplicaSet's name.
    podLabel: deployment
    states: *serving
    pods: [{<<: *replicaPods, each: spec}]

  - {<<: *managedOnly, name: StatefulSet, plural: statefulsets, kueue: statefulset, podLabel: null}

  - {name: Pod, plural: pods, versions: [v1], builtIn: true, onlyWhenManaged: true, kueue: pod}
