# The demo's nodes that hand out GPUs in other ways than whole, and its jobs under KAI, coscheduling and autoscalers.
# Objects are listed under their GROUP/VERSION/PLURAL. A taint keeps the simulation's own pods off these nodes.
shared:
  - &here {namespace: serving}
  - &job {apiVersion: batch/v1, kind: Job, controller: true}
  - &ready [{type: Ready, status: "True"}]
  - &apart {taints: [{key: serving, effect: NoSchedule}]}
  - &machine {cpu: 64, memory: 512Gi}
  - &running {phase: Running, startTime: 40 minutes ago}
  - &started {creationTimestamp: 40 minutes ago, namespace: serving}
  - &base
    tolerations: [{key: serving, operator: Exists}]
    containers: [{name: main, resources: {limits: {cpu: 4, memory: 32Gi}}}]
  - &twoClaimed {<<: *base, resourceClaims: [{name: gpus, resourceClaimTemplateName: two-gpus}]}
  - &fourClaimed {<<: *base, resourceClaims: [{name: gpus, resourceClaimTemplateName: four-gpus}]}
  - &oneGpu {<<: *base, containers: [{name: main, resources: {limits: {cpu: 2, nvidia.com/gpu: 1}}}]}
  - &oneSlice {<<: *base, containers: [{name: main, resources: {limits: {cpu: 2, nvidia.com/mig-3g.40gb: 1}}}]}
  - &twoAmd {<<: *base, containers: [{name: main, resources: {limits: {cpu: 16, amd.com/gpu: 2}}}]}
  - &oneIntel {<<: *base, containers: [{name: main, resources: {limits: {cpu: 2, gpu.intel.com/i915: 1}}}]}
  - &underKai {<<: *base, schedulerName: kai-scheduler}
  - &twoUnderKai {<<: *underKai, containers: [{name: main, resources: {limits: {cpu: 8, nvidia.com/gpu: 2}}}]}
  - &onB200 {<<: *oneGpu, nodeSelector: {karpenter.sh/nodepool: b200}}
  - &onGb300 {<<: *oneGpu, nodeSelector: {karpenter.sh/nodepool: gb300}}
  - &noSuchNode
    phase: Pending
    conditions:
      - {type: PodScheduled, status: "False", reason: Unschedulable, message: No node matches the node selector}
  - &h200 {type: {string: gpu}, productName: {string: NVIDIA H200}}
  - &nvidia {driver: gpu.nvidia.com, pool: dra-h200-0, request: gpus}
  - &askTwo {devices: {requests: [{name: gpus, exactly: {deviceClassName: gpu.nvidia.com, count: 2}}]}}
  - &askFour {devices: {requests: [{name: gpus, exactly: {deviceClassName: gpu.nvidia.com, count: 4}}]}}
  - &unlimited {quota: -1, limit: -1}
  - &exporter {namespace: gpu-operator, labels: {app: nvidia-dcgm-exporter}}
  - &usage {timestamp: 2 minutes ago, usage: {cpu: 17, memory: 140Gi}}

objects:
  /v1/namespaces:
    - metadata: {name: serving}

  /v1/nodes:
    - metadata: {name: dra-h200-0, labels: {karpenter.sh/nodepool: serving}}
      spec: *apart
      status: {allocatable: *machine, conditions: *ready}
    - metadata:
        name: sliced-l4-0
        labels: {karpenter.sh/nodepool: serving, nvidia.com/gpu.count: "1", nvidia.com/gpu.replicas: "4"}
      spec: *apart
      status: {allocatable: {<<: *machine, nvidia.com/gpu: 4}, conditions: *ready}
    - metadata: {name: mig-a100-0, labels: {karpenter.sh/nodepool: serving, nvidia.com/gpu.count: "1"}}
      spec: *apart
      status: {allocatable: {<<: *machine, nvidia.com/mig-3g.40gb: 2}, conditions: *ready}
    - metadata:
        name: hami-a10-0
        labels: {karpenter.sh/nodepool: serving}
        annotations: {hami.io/node-nvidia-register: '[{"id": "GPU-a10", "devmem": 24576, "type": "NVIDIA A10"}]'}
      spec: *apart
      status: {allocatable: {<<: *machine, nvidia.com/gpu: 10}, conditions: *ready}
    - metadata: {name: kai-l40s-0, labels: {karpenter.sh/nodepool: serving}}
      spec: *apart
      status: {allocatable: {<<: *machine, nvidia.com/gpu: 3}, conditions: *ready}
    - metadata: {name: amd-mi300x-0, labels: {karpenter.sh/nodepool: serving}}
      spec: *apart
      status: {allocatable: {<<: *machine, amd.com/gpu: 2}, conditions: *ready}
    - metadata: {name: intel-max-0, labels: {karpenter.sh/nodepool: serving, gpu.intel.com/device.count: "1"}}
      spec: *apart
      status: {allocatable: {<<: *machine, gpu.intel.com/i915: 2}, conditions: *ready}

  resource.k8s.io/v1/deviceclasses:
    - metadata: {name: gpu.nvidia.com}
      spec:
        selectors:
          - cel: {expression: "device.driver == 'gpu.nvidia.com' && device.attributes['gpu.nvidia.com'].type == 'gpu'"}

  resource.k8s.io/v1/resourceslices:
    - metadata: {name: dra-h200-0}
      spec:
        driver: gpu.nvidia.com
        nodeName: dra-h200-0
        pool: {name: dra-h200-0, generation: 1, resourceSliceCount: 1}
        devices:
          - {name: gpu-0, attributes: {<<: *h200, uuid: {string: GPU-h200-0}}}
          - {name: gpu-1, attributes: {<<: *h200, uuid: {string: GPU-h200-1}}}
          - {name: gpu-2, attributes: {<<: *h200, uuid: {string: GPU-h200-2}}}
          - name: gpu-3
            attributes: {<<: *h200, uuid: {string: GPU-h200-3}}
            taints: [{key: maintenance, effect: NoSchedule}]

  resource.k8s.io/v1/resourceclaimtemplates:
    - {metadata: {<<: *here, name: two-gpus}, spec: {spec: *askTwo}}
    - {metadata: {<<: *here, name: four-gpus}, spec: {spec: *askFour}}

  resource.k8s.io/v1/resourceclaims:
    - metadata: {<<: *here, name: batch-embed-0-gpus}
      spec: *askTwo
      status: {allocation: {devices: {results: [{<<: *nvidia, device: gpu-0}, {<<: *nvidia, device: gpu-1}]}}}
    - {metadata: {<<: *here, name: long-context-0-gpus}, spec: *askFour}

  scheduling.run.ai/v2/queues:
    - metadata: {name: inference}
      spec: {resources: {gpu: {quota: 3, limit: 3}, cpu: *unlimited, memory: *unlimited}}
      status: {allocated: {nvidia.com/gpu: 2750m, cpu: 16, memory: 64Gi}}
    - metadata: {name: online}
      spec: {parentQueue: inference, resources: {gpu: {quota: 2, limit: 3}, cpu: *unlimited, memory: *unlimited}}
      status: {allocated: {nvidia.com/gpu: 750m, cpu: 8, memory: 64Gi}}
    - metadata: {name: offline}
      spec: {parentQueue: inference, resources: {gpu: {quota: 1, limit: -1}, cpu: *unlimited, memory: *unlimited}}
      status: {allocated: {nvidia.com/gpu: 2, cpu: 8}}

  scheduling.run.ai/v2alpha2/podgroups:
    - {metadata: {<<: *here, name: pg-rerank}, spec: {queue: online}}
    - {metadata: {<<: *here, name: pg-moderate}, spec: {queue: online}}
    - {metadata: {<<: *here, name: pg-backfill}, spec: {queue: offline}}
    - metadata: {<<: *here, name: pg-reindex, creationTimestamp: 15 minutes ago}
      spec: {queue: offline}
      status:
        schedulingConditions:
          - reasons:
              - reason: OverLimit
                message: The queue inference is at its limit of GPUs
                details: {queueDetails: {name: inference, podGroupRequestedResources: {nvidia.com/gpu: 2}}}

  scheduling.x-k8s.io/v1alpha1/podgroups:
    - {metadata: {<<: *here, name: ring}, spec: {minMember: 4}}

  karpenter.sh/v1/nodepools:
    - {metadata: {name: gb300}, spec: {limits: {nvidia.com/gpu: 0}}}

  batch/v1/jobs:
    - {metadata: {<<: *started, name: batch-embed}, spec: {template: {spec: *twoClaimed}}}
    - {metadata: {<<: *here, name: long-context}, spec: {template: {spec: *fourClaimed}}}
    - {metadata: {<<: *started, name: caption}, spec: {template: {spec: *oneGpu}}}
    - {metadata: {<<: *started, name: ocr}, spec: {template: {spec: *oneSlice}}}
    - {metadata: {<<: *started, name: translate}, spec: {parallelism: 2, template: {spec: *oneGpu}}}
    - {metadata: {<<: *started, name: rocm-eval}, spec: {template: {spec: *twoAmd}}}
    - {metadata: {<<: *started, name: transcode}, spec: {template: {spec: *oneIntel}}}
    - metadata: {<<: *started, name: rerank, labels: {kai.scheduler/queue: online}}
      spec: {template: {metadata: {annotations: {gpu-fraction: "0.5"}}, spec: *underKai}}
    - metadata: {<<: *started, name: moderate, labels: {kai.scheduler/queue: online}}
      spec: {template: {metadata: {annotations: {gpu-fraction: "0.25"}}, spec: *underKai}}
    - metadata: {<<: *started, name: backfill, labels: {kai.scheduler/queue: offline}}
      spec: {template: {spec: *twoUnderKai}}
    - metadata: {<<: *here, name: reindex, labels: {kai.scheduler/queue: offline}}
      spec: {template: {spec: *twoUnderKai}}
    - {metadata: {<<: *here, name: ring-test}, spec: {template: {spec: *base}}}
    - {metadata: {<<: *here, name: b200-trial}, spec: {template: {spec: *onB200}}}
    - {metadata: {<<: *here, name: gb300-trial}, spec: {template: {spec: *onGb300}}}

  /v1/pods:
    - metadata: {<<: *started, name: batch-embed-0, ownerReferences: [{<<: *job, uid: serving/batch-embed}]}
      spec: {<<: *twoClaimed, nodeName: dra-h200-0}
      status: {<<: *running, resourceClaimStatuses: [{name: gpus, resourceClaimName: batch-embed-0-gpus}]}
    - metadata: {<<: *here, name: long-context-0, ownerReferences: [{<<: *job, uid: serving/long-context}]}
      spec: *fourClaimed
      status:
        phase: Pending
        resourceClaimStatuses: [{name: gpus, resourceClaimName: long-context-0-gpus}]
        conditions:
          - type: PodScheduled
            status: "False"
            reason: Unschedulable
            message: "0/146 nodes are available: 37 cannot allocate all claims, 109 node(s) had untolerated taint."
    - metadata: {<<: *started, name: caption-0, ownerReferences: [{<<: *job, uid: serving/caption}]}
      spec: {<<: *oneGpu, nodeName: sliced-l4-0}
      status: *running
    - metadata: {<<: *started, name: ocr-0, ownerReferences: [{<<: *job, uid: serving/ocr}]}
      spec: {<<: *oneSlice, nodeName: mig-a100-0}
      status: *running
    - metadata:
        <<: *started
        name: translate-0
        ownerReferences: [{<<: *job, uid: serving/translate}]
        annotations: {hami.io/vgpu-devices-allocated: "GPU-a10,NVIDIA,12288,50:;"}
      spec: {<<: *oneGpu, nodeName: hami-a10-0}
      status: *running
    - metadata:
        <<: *started
        name: translate-1
        ownerReferences: [{<<: *job, uid: serving/translate}]
        annotations: {hami.io/vgpu-devices-allocated: "GPU-a10,NVIDIA,6144,25:;"}
      spec: {<<: *oneGpu, nodeName: hami-a10-0}
      status: *running
    - metadata: {<<: *started, name: rocm-eval-0, ownerReferences: [{<<: *job, uid: serving/rocm-eval}]}
      spec: {<<: *twoAmd, nodeName: amd-mi300x-0}
      status: *running
    - metadata: {<<: *started, name: transcode-0, ownerReferences: [{<<: *job, uid: serving/transcode}]}
      spec: {<<: *oneIntel, nodeName: intel-max-0}
      status: *running
    - metadata:
        <<: *started
        name: rerank-0
        ownerReferences: [{<<: *job, uid: serving/rerank}]
        labels: {runai-gpu-group: first}
        annotations: {gpu-fraction: "0.5", pod-group-name: pg-rerank}
      spec: {<<: *underKai, nodeName: kai-l40s-0}
      status: *running
    - metadata:
        <<: *started
        name: moderate-0
        ownerReferences: [{<<: *job, uid: serving/moderate}]
        labels: {runai-gpu-group: first}
        annotations: {gpu-fraction: "0.25", pod-group-name: pg-moderate}
      spec: {<<: *underKai, nodeName: kai-l40s-0}
      status: *running
    - metadata: {namespace: kai-resource-reservation, name: gpu-reservation-0, labels: {runai-gpu-group: first}}
      spec: {<<: *oneGpu, nodeName: kai-l40s-0}
      status: *running
    - metadata:
        <<: *started
        name: backfill-0
        ownerReferences: [{<<: *job, uid: serving/backfill}]
        annotations: {pod-group-name: pg-backfill}
      spec: {<<: *twoUnderKai, nodeName: kai-l40s-0}
      status: *running
    - metadata:
        <<: *here
        name: reindex-0
        ownerReferences: [{<<: *job, uid: serving/reindex}]
        annotations: {pod-group-name: pg-reindex}
      spec: *twoUnderKai
      status: {phase: Pending}
    - metadata:
        <<: *here
        name: ring-test-0
        ownerReferences: [{<<: *job, uid: serving/ring-test}]
        labels: {scheduling.x-k8s.io/pod-group: ring}
      spec: *base
      status: {phase: Pending}
    - metadata: {<<: *here, name: b200-trial-0, ownerReferences: [{<<: *job, uid: serving/b200-trial}]}
      spec: *onB200
      status: *noSuchNode
    - metadata: {<<: *here, name: gb300-trial-0, ownerReferences: [{<<: *job, uid: serving/gb300-trial}]}
      spec: *onGb300
      status: *noSuchNode
    - {metadata: {<<: *exporter, name: dcgm-h200}, spec: {nodeName: dra-h200-0}, status: *running}
    - {metadata: {<<: *exporter, name: dcgm-l4}, spec: {nodeName: sliced-l4-0}, status: *running}
    - {metadata: {<<: *exporter, name: dcgm-a100}, spec: {nodeName: mig-a100-0}, status: *running}
    - {metadata: {<<: *exporter, name: dcgm-a10}, spec: {nodeName: hami-a10-0}, status: *running}
    - {metadata: {<<: *exporter, name: dcgm-l40s}, spec: {nodeName: kai-l40s-0}, status: *running}
    - metadata: {namespace: gpu-operator, name: amd-exporter, labels: {app: demo-amdgpu-metrics-exporter}}
      spec: {nodeName: amd-mi300x-0}
      status: *running
    - metadata: {namespace: gpu-operator, name: xpumanager, labels: {app: intel-xpumanager}}
      spec: {nodeName: intel-max-0}
      status: *running

# These are written again every few seconds, so that they never grow old.
renewed:
  metrics.k8s.io/v1beta1/nodes:
    - {<<: *usage, metadata: {name: dra-h200-0}}
    - {<<: *usage, metadata: {name: sliced-l4-0}}
    - {<<: *usage, metadata: {name: mig-a100-0}}
    - {<<: *usage, metadata: {name: hami-a10-0}}
    - {<<: *usage, metadata: {name: kai-l40s-0}}
    - {<<: *usage, metadata: {name: amd-mi300x-0}}
    - {<<: *usage, metadata: {name: intel-max-0}}

  karpenter.sh/v1/nodeclaims:
    - metadata: {name: b200-x7k2p, creationTimestamp: 3 minutes ago}
      status: {conditions: [{type: Launched, status: "True"}]}

  /v1/events:
    - metadata: {<<: *here, name: b200-trial-0.nominated}
      involvedObject: {<<: *here, name: b200-trial-0, uid: serving/b200-trial-0}
      lastTimestamp: 3 minutes ago
      reason: Nominated
      message: "Pod should schedule on: nodeclaim/b200-x7k2p"
    - metadata: {<<: *here, name: gb300-trial-0.refused}
      involvedObject: {<<: *here, name: gb300-trial-0, uid: serving/gb300-trial-0}
      lastTimestamp: 2 minutes ago
      source: {component: karpenter}
      type: Warning
      reason: FailedScheduling
      message: Failed to schedule pod, all available instance types exceed limits for nodepool (NodePool=gb300)

pages:
  /api/v1/namespaces/gpu-operator/pods/dcgm-h200:9400/proxy/metrics: |
    DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-h200-0",modelName="NVIDIA H200"} 91
    DCGM_FI_DEV_GPU_UTIL{gpu="1",UUID="GPU-h200-1",modelName="NVIDIA H200"} 88
    DCGM_FI_DEV_GPU_UTIL{gpu="2",UUID="GPU-h200-2",modelName="NVIDIA H200"} 0
    DCGM_FI_DEV_GPU_UTIL{gpu="3",UUID="GPU-h200-3",modelName="NVIDIA H200"} 0
  /api/v1/namespaces/gpu-operator/pods/dcgm-l4:9400/proxy/metrics: |
    DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-l4",modelName="NVIDIA L4",namespace="serving",pod="caption-0"} 34
  /api/v1/namespaces/gpu-operator/pods/dcgm-a100:9400/proxy/metrics: |
    DCGM_FI_PROF_GR_ENGINE_ACTIVE{gpu="0",UUID="GPU-a100",GPU_I_ID="1",GPU_I_PROFILE="3g.40gb",namespace="serving",pod="ocr-0"} 0.72
    DCGM_FI_PROF_GR_ENGINE_ACTIVE{gpu="0",UUID="GPU-a100",GPU_I_ID="2",GPU_I_PROFILE="3g.40gb"} 0
  /api/v1/namespaces/gpu-operator/pods/dcgm-a10:9400/proxy/metrics: |
    DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-a10",modelName="NVIDIA A10"} 63
  /api/v1/namespaces/gpu-operator/pods/dcgm-l40s:9400/proxy/metrics: |
    DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-l40s-0",modelName="NVIDIA L40S",namespace="kai-resource-reservation",pod="gpu-reservation-0"} 58
    DCGM_FI_DEV_GPU_UTIL{gpu="1",UUID="GPU-l40s-1",modelName="NVIDIA L40S",namespace="serving",pod="backfill-0"} 95
    DCGM_FI_DEV_GPU_UTIL{gpu="2",UUID="GPU-l40s-2",modelName="NVIDIA L40S",namespace="serving",pod="backfill-0"} 93
  /api/v1/namespaces/gpu-operator/pods/amd-exporter:5000/proxy/metrics: |
    amd_gpu_gfx_activity{gpu_id="0",card_model="MI300X",namespace="serving",pod="rocm-eval-0"} 87
    amd_gpu_gfx_activity{gpu_id="1",card_model="MI300X",namespace="serving",pod="rocm-eval-0"} 84
  /api/v1/namespaces/gpu-operator/pods/xpumanager:29999/proxy/metrics: |
    xpum_engine_ratio{pci_bdf="0000:29:00.0",dev_name="Intel Max 1100",kube_namespace="serving",kube_pod="transcode-0"} 0.41
