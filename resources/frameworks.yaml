# The framework catalogue. docs/frameworks.md explains the fields.
version: 1

shared:
  - &jobPods
    template: template
    count: [{path: parallelism, atMost: completions}]
  - &replicaPods
    template: template
    count: [{path: replicas}]
  - &kubeflow
    group: kubeflow.org
    podLabel: training.kubeflow.org/job-name
    started: status.startTime
    finished: status.completionTime
    timeLimit: spec.runPolicy.activeDeadlineSeconds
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
    timeLimit: spec.activeDeadlineSeconds
    failures: status.failed
    mostRestarts: {path: spec.backoffLimit, default: 6}
    states:
      - {state: failed, condition: Failed}
      - {state: succeeded, condition: Complete}
      # These settle the outcome. The final conditions wait until every pod has stopped.
      - {state: failed, condition: FailureTarget}
      - {state: succeeded, condition: SuccessCriteriaMet}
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
      - {state: restarting, condition: RestartingJobSet}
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
    timeLimit: spec.activeDeadlineSeconds
    sizedAs: TrainJob

  - name: RayJob
    group: ray.io
    plural: rayjobs
    versions: [v1]
    kueue: ray.io/rayjob
    podLabel: ray.io/cluster
    podLabelValue: status.rayClusterName
    started: status.startTime
    finished: status.endTime
    timeLimit: spec.activeDeadlineSeconds
    failureReason: status.reason
    failureMessage: status.message
    failures: status.failed
    mostRestarts: {path: spec.backoffLimit, default: 0}
    states:
      - {state: succeeded, when: {status.jobDeploymentStatus: Complete, status.jobStatus: SUCCEEDED}}
      - {state: failed, when: {status.jobDeploymentStatus: [Complete, Failed, ValidationFailed]}}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: suspended, when: {status.jobDeploymentStatus: Suspending}}
      - {state: restarting, when: {status.jobDeploymentStatus: Retrying}}
      - {state: running, when: {status.jobDeploymentStatus: Running}}
      - {state: running, when: {status.jobStatus: RUNNING}}
    sizedAs: Ray

  - name: RayCluster
    group: ray.io
    plural: rayclusters
    versions: [v1]
    kueue: ray.io/raycluster
    podLabel: ray.io/cluster
    states:
      - {state: suspended, when: {spec.suspend: true}}
      - {state: suspended, condition: RayClusterSuspending}
      - {state: running, when: {status.state: ready}}
    sizedAs: Ray

  - name: RayService
    group: ray.io
    plural: rayservices
    versions: [v1]
    kueue: ray.io/rayservice
    podLabel: ray.io/cluster
    podLabelValue: status.activeServiceStatus.rayClusterName
    states:
      - {state: suspended, when: {spec.suspend: true}}
      - {state: suspended, when: {spec.rayClusterConfig.suspend: true}}
      - {state: suspended, condition: Suspending}
      - {state: running, condition: Ready}
      - {state: failed, when: {"status.conditions[].reason": [InitializingTimeout, ValidationFailed]}}
    sizedAs: Ray

  - name: Volcano Job
    kind: Job
    group: batch.volcano.sh
    plural: jobs
    podLabel: volcano.sh/job-name
    queue: spec.queue
    runtimeMap: spec.plugins
    runtimeKeys: [pytorch, tensorflow, mpi, ray]
    finished: status.state.lastTransitionTime
    failureReason: status.state.reason
    failureMessage: status.state.message
    restarts: status.retryCount
    # Volcano adds to the count first, and then fails the job if that has reached maxRetry.
    mostRestarts: {path: spec.maxRetry, default: 3, plus: -1}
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
    sizedAs: AppWrapper
    states:
      - {state: failed, when: {status.phase: Failed}}
      - {state: succeeded, when: {status.phase: Succeeded}}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: suspended, when: {status.phase: Suspending}}
      - {state: restarting, when: {status.phase: Resetting}}
      - {state: running, condition: PodsReady}

  - name: SparkApplication
    group: sparkoperator.k8s.io
    plural: sparkapplications
    kueue: sparkoperator.k8s.io/sparkapplication
    podLabel: sparkoperator.k8s.io/app-name
    finished: status.terminationTime
    failureMessage: status.applicationState.errorMessage
    attempts: status.executionAttempts
    states:
      - {state: failed, when: {status.applicationState.state: FAILED}}
      - {state: succeeded, when: {status.applicationState.state: COMPLETED}}
      - {state: suspended, when: {spec.suspend: true}}
      - {state: suspended, when: {status.applicationState.state: SUSPENDING}}
      - {state: restarting, when: {status.applicationState.state: [PENDING_RERUN, INVALIDATING]}}
      # An application stays in one of these states while it waits for its next attempt.
      - state: restarting
        when: {status.applicationState.state: [SUBMISSION_FAILED, FAILING, SUCCEEDING], spec.restartPolicy.type: Always}
      - state: restarting
        when: {status.applicationState.state: SUBMISSION_FAILED, spec.restartPolicy.type: OnFailure}
        atMost: {status.submissionAttempts: spec.restartPolicy.onSubmissionFailureRetries}
      - state: restarting
        when: {status.applicationState.state: FAILING, spec.restartPolicy.type: OnFailure}
        atMost: {status.executionAttempts: spec.restartPolicy.onFailureRetries}
      - {state: failed, when: {status.applicationState.state: [SUBMISSION_FAILED, FAILING]}}
      - {state: running, when: {status.applicationState.state: [RUNNING, SUCCEEDING]}}
    sizedAs: Spark

  - name: LeaderWorkerSet
    group: leaderworkerset.x-k8s.io
    plural: leaderworkersets
    kueue: leaderworkerset.x-k8s.io/leaderworkerset
    podLabel: leaderworkerset.sigs.k8s.io/name
    states: &serving
      - {state: suspended, when: {spec.replicas: 0}}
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
