# The exporters that GPU utilization and memory are read from. docs/gpu-exporters.md explains each field.
# A scale turns utilization into percent, and memory into bytes.
version: 1
exporters:
  - name: dcgm-exporter
    vendor: NVIDIA
    dcgm: true
    pods:
      - app=nvidia-dcgm-exporter
      - app.kubernetes.io/name=dcgm-exporter
      - app.kubernetes.io/name=gke-managed-dcgm-exporter
    port: 9400
    portFlag: address
    firstCard: "0"
    labels:
      card: gpu
      uuid: [UUID, uuid]
      model: modelName
      instance: GPU_I_ID
      profile: GPU_I_PROFILE
      # A Prometheus renames the exporter's `pod` to make room for the name of the exporter's own pod.
      pod: [exported_pod, pod_name, pod]
      namespace: [exported_namespace, pod_namespace, namespace]
      others: [vgpu]
    # The names in lower case are those of releases 1.x.
    metrics:
      - {gives: utilization, names: [DCGM_FI_DEV_GPU_UTIL, dcgm_gpu_utilization]}
      - {gives: instanceUtilization, names: DCGM_FI_PROF_GR_ENGINE_ACTIVE, scale: 100}
      - {gives: memoryUsed, names: [DCGM_FI_DEV_FB_USED, dcgm_fb_used], scale: 1048576}
      - {gives: memoryFree, names: [DCGM_FI_DEV_FB_FREE, dcgm_fb_free], scale: 1048576}
      - {gives: memoryReserved, names: DCGM_FI_DEV_FB_RESERVED, scale: 1048576}

  - name: amd-device-metrics-exporter
    vendor: AMD
    # The Helm chart puts the name of its release in front.
    pods: app=*-amdgpu-metrics-exporter
    # These are the operator's labels. They do not say GPU, and the same program also serves for network cards.
    possiblePods: app.kubernetes.io/name=metrics-exporter,daemonset-name
    port: 5000
    firstCard: "0"
    labels:
      card: gpu_id
      uuid: gpu_uuid
      model: [card_model, card_series]
      partition: gpu_partition_id
      board: serial_number
      pod: [exported_pod, pod]
      namespace: [exported_namespace, namespace]
      # `cluster_name` is Slurm's or comes from the exporter's configuration, and names no Kubernetes cluster.
      ignored: [card_vendor, cluster_name, deployment_mode, driver_version, gpu_compute_partition_type,
                gpu_memory_partition_type, job_id, job_partition, job_user, kfd_process_id, vbios_version]
    # The prefix is a setting, which the sample configuration has as amd_.
    metrics:
      - {gives: utilization, names: [gpu_gfx_activity, amd_gpu_gfx_activity]}
      - {gives: memoryUsed, names: [gpu_used_vram, amd_gpu_used_vram], scale: 1048576}
      - {gives: memoryTotal, names: [gpu_total_vram, amd_gpu_total_vram], scale: 1048576}

  # XPU Manager 2.x. Neither of Intel's entries has `uuid`, so that a card goes by its node and PCI address in both.
  - name: xpumd
    vendor: Intel
    # The chart serves no page until `prometheus` is among the exporters of its pipeline.
    possiblePods: app.kubernetes.io/name=xpumd
    port: 8080
    labels:
      card: pci_bdf
      model: hw_model
      ignored: [hw_id, hw_name, hw_gpu_task]
    metrics:
      # There is a series for each engine and each group of engines. The ratio of two counters may pass 1 a little.
      - {gives: utilization, names: hw_gpu_utilization_ratio, scale: 100, slack: 5, parts: com_intel_subdevice_id}
      - {gives: memoryUsed, names: hw_memory_usage_bytes, parts: [com_intel_subdevice_id, hw_name],
         where: {hw_memory_location: device}}
      - {gives: memoryTotal, names: hw_memory_size_bytes, parts: [com_intel_subdevice_id, hw_name],
         where: {hw_memory_location: device}}
      - {gives: description, names: hw_gpu_info}

  # XPU Manager 1.x.
  - name: intel-xpumanager
    vendor: Intel
    pods: app=intel-xpumanager
    port: 29999
    labels:
      card: pci_bdf
      model: dev_name
      pod: kube_pod
      namespace: kube_namespace
      ignored: [uuid, dev_file, kube_container, pci_dev, src, vendor]
    metrics:
      - {gives: utilization, names: xpum_engine_ratio, scale: 100, parts: sub_dev}
      - {gives: memoryUsed, names: xpum_memory_used_bytes, parts: sub_dev}
      - {gives: memoryPercent, names: xpum_memory_ratio, scale: 100, parts: sub_dev}
