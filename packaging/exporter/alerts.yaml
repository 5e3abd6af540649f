# Prometheus alert rules for `batchscope serve`. The times and counts are a start, to be changed to suit.
# Each rule keeps the label `cluster`, by which a shared store usually tells clusters apart.
groups:
  - name: batchscope
    rules:
      - alert: BatchscopeMissing
        expr: absent(batchscope_source_up)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No batchscope serve is being scraped, so none of its other alerts can fire.

      - alert: BatchscopeCannotReachCluster
        expr: max by (cluster, context) (batchscope_source_up{source="server"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Batchscope cannot reach or sign in to the API server of {{ $labels.context }}.

      - alert: BatchscopeSourceFailing
        expr: |
          max by (cluster, context, source) (batchscope_source_up) == 0
          and on (cluster, context) batchscope_source_up{source="server"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The source {{ $labels.source }} of {{ $labels.context }} fails. Run batchscope doctor.

      - alert: BatchscopeSeriesLeftOut
        expr: max by (cluster, context, metric) (batchscope_series_left_out) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: '{{ $value }} series of {{ $labels.metric }} are beyond its limit in {{ $labels.context }}.'

      - alert: QueueAdmitsNothing
        expr: |
          max by (cluster, context, scheduler, queue) (batchscope_queue_jobs{state="pending"}) > 0
          and on (cluster, context, scheduler, queue) batchscope_queue_active == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The queue {{ $labels.queue }} of {{ $labels.context }} admits nothing, and {{ $value }} jobs wait in it.

      - alert: QueueWaitIsLong
        expr: max by (cluster, context, scheduler, queue) (batchscope_queue_longest_wait_seconds) > 6 * 3600
        for: 5m
        labels: {severity: info}
        annotations:
          summary: A job has waited for {{ $value | humanizeDuration }} in the queue {{ $labels.queue }} of {{ $labels.context }}.

      - alert: JobsNeedMending
        expr: |
          max by (cluster, context, reason) (batchscope_waiting_jobs{reason=~"unknown-queue|queue-misconfigured|namespace-not-selected|integration-disabled|exceeds-quota|no-matching-flavor|pod-creation-refused|image-pull|container-config"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} jobs of {{ $labels.context }} wait for the reason {{ $labels.reason }}, which seldom passes by itself.'

      - alert: GpusIdleWhileJobsWait
        expr: |
          max by (cluster, context) (batchscope_gpus_idle) > 0
          and on (cluster, context) batchscope_waiting_jobs{reason=~"insufficient-quota|insufficient-resource"} > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} GPUs of {{ $labels.context }} are held and idle, while jobs wait for quota or room.'

      - alert: GpusUnavailable
        expr: max by (cluster, context) (batchscope_gpus{state="unavailable"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: '{{ $value }} GPUs of {{ $labels.context }} are on nodes that take no pods.'

      - alert: NodeIsFaulty
        expr: max by (cluster, context, pool, node_name, kind) (batchscope_node_problem{health="faulty"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The node {{ $labels.node_name }} of {{ $labels.context }} is faulty ({{ $labels.kind }}).

      - alert: NodeIsHot
        expr: max by (cluster, context, pool, node_name) (batchscope_hot_node_used_ratio)
        for: 30m
        labels: {severity: info}
        annotations:
          summary: The node {{ $labels.node_name }} of {{ $labels.context }} uses {{ $value | humanizePercentage }} of its CPU or memory.

      - alert: MostJobsFail
        expr: |
          sum by (cluster, context) (increase(batchscope_jobs_failed_total[1h])) >= 5
          > sum by (cluster, context) (increase(batchscope_jobs_successful_total[1h]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More jobs of {{ $labels.context }} failed in the last hour than succeeded.
