# For "promtool test rules". Each alert fires for the context prod, and not for the context calm.
rule_files: [../../packaging/exporter/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: nothing is scraped
    interval: 1m
    input_series:
      - {series: 'batchscope_source_up{context="prod",source="server"}', values: 1x10 stale}
    alert_rule_test:
      - {eval_time: 15m, alertname: BatchscopeMissing}
      - eval_time: 25m
        alertname: BatchscopeMissing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No batchscope serve is being scraped, so none of its other alerts can fire."}

  - name: an outage is one alert, and not one for each source
    interval: 1m
    input_series:
      - {series: 'batchscope_source_up{context="prod",source="server"}', values: 0x20 1x20}
      - {series: 'batchscope_source_up{context="prod",source="pods"}', values: 0x41}
      - {series: 'batchscope_source_up{context="calm",source="server"}', values: 1x17 0 0 1x21}
    alert_rule_test:
      - eval_time: 19m
        alertname: BatchscopeCannotReachCluster
        exp_alerts:
          - exp_labels: {severity: critical, context: prod}
            exp_annotations: {summary: Batchscope cannot reach or sign in to the API server of prod.}
      - {eval_time: 19m, alertname: BatchscopeSourceFailing}
      - eval_time: 40m
        alertname: BatchscopeSourceFailing
        exp_alerts:
          - exp_labels: {severity: warning, context: prod, source: pods}
            exp_annotations: {summary: The source pods of prod fails. Run batchscope doctor.}

  - name: queues
    interval: 1m
    input_series:
      - {series: 'batchscope_queue_active{context="prod",scheduler="kueue",queue="a"}', values: 0x30}
      - {series: 'batchscope_queue_jobs{context="prod",scheduler="kueue",queue="a",state="pending"}', values: 3x30}
      - {series: 'batchscope_queue_longest_wait_seconds{context="prod",scheduler="kueue",queue="a"}', values: 25200x30}
      - {series: 'batchscope_queue_active{context="prod",scheduler="volcano",queue="a"}', values: 1x30}
      - {series: 'batchscope_queue_jobs{context="prod",scheduler="volcano",queue="a",state="pending"}', values: 9x30}
      - {series: 'batchscope_queue_active{context="calm",scheduler="kueue",queue="a"}', values: 0x30}
      - {series: 'batchscope_queue_jobs{context="calm",scheduler="kueue",queue="a",state="pending"}', values: 0x30}
      - {series: 'batchscope_queue_longest_wait_seconds{context="calm",scheduler="kueue",queue="b"}', values: 600x30}
      - {series: 'batchscope_series_left_out{context="prod",metric="batchscope_queue_used"}', values: 7x30}
    alert_rule_test:
      - eval_time: 20m
        alertname: QueueAdmitsNothing
        exp_alerts:
          - exp_labels: {severity: warning, context: prod, scheduler: kueue, queue: a}
            exp_annotations: {summary: "The queue a of prod admits nothing, and 3 jobs wait in it."}
      - eval_time: 20m
        alertname: QueueWaitIsLong
        exp_alerts:
          - exp_labels: {severity: info, context: prod, scheduler: kueue, queue: a}
            exp_annotations: {summary: A job has waited for 7h 0m 0s in the queue a of prod.}
      - eval_time: 20m
        alertname: BatchscopeSeriesLeftOut
        exp_alerts:
          - exp_labels: {severity: info, context: prod, metric: batchscope_queue_used}
            exp_annotations: {summary: 7 series of batchscope_queue_used are beyond its limit in prod.}

  - name: jobs, GPUs and nodes
    interval: 1m
    input_series:
      - {series: 'batchscope_waiting_jobs{context="prod",reason="image-pull"}', values: 2x70}
      - {series: 'batchscope_waiting_jobs{context="prod",reason="insufficient-quota"}', values: 5x70}
      - {series: 'batchscope_waiting_jobs{context="calm",reason="image-pull"}', values: 0x70}
      - {series: 'batchscope_waiting_jobs{context="calm",reason="held"}', values: 4x70}
      - {series: 'batchscope_gpus_idle{context="prod"}', values: 8x70}
      - {series: 'batchscope_gpus_idle{context="calm"}', values: 8x70}
      - {series: 'batchscope_gpus{context="prod",state="unavailable"}', values: 16x70}
      - {series: 'batchscope_gpus{context="calm",state="unavailable"}', values: 0x40 8x29}
      - {series: 'batchscope_hot_node_used_ratio{context="prod",pool="p",node_name="n",resource="cpu"}', values: 0.9x70}
      - {series: 'batchscope_hot_node_used_ratio{context="prod",pool="p",node_name="n",resource="memory"}', values: 0.2x70}
      - {series: 'batchscope_node_problem{context="prod",pool="p",node_name="n",kind="xid",health="faulty"}', values: 1x70}
      - {series: 'batchscope_node_problem{context="calm",pool="p",node_name="n",kind="xid",health="suspect"}', values: 1x70}
      - {series: 'batchscope_jobs_failed_total{context="prod"}', values: 0+2x70}
      - {series: 'batchscope_jobs_successful_total{context="prod"}', values: 0+1x70}
      - {series: 'batchscope_jobs_failed_total{context="calm"}', values: 0+2x70}
      - {series: 'batchscope_jobs_successful_total{context="calm"}', values: 0+9x70}
    alert_rule_test:
      - eval_time: 65m
        alertname: JobsNeedMending
        exp_alerts:
          - exp_labels: {severity: warning, context: prod, reason: image-pull}
            exp_annotations: {summary: "2 jobs of prod wait for the reason image-pull, which seldom passes by itself."}
      - eval_time: 65m
        alertname: GpusIdleWhileJobsWait
        exp_alerts:
          - exp_labels: {severity: warning, context: prod}
            exp_annotations: {summary: "8 GPUs of prod are held and idle, while jobs wait for quota or room."}
      - eval_time: 65m
        alertname: GpusUnavailable
        exp_alerts:
          - exp_labels: {severity: warning, context: prod}
            exp_annotations: {summary: 16 GPUs of prod are on nodes that take no pods.}
      - eval_time: 65m
        alertname: NodeIsFaulty
        exp_alerts:
          - exp_labels: {severity: warning, context: prod, pool: p, node_name: "n", kind: xid}
            exp_annotations: {summary: The node n of prod is faulty (xid).}
      - eval_time: 65m
        alertname: NodeIsHot
        exp_alerts:
          - exp_labels: {severity: info, context: prod, pool: p, node_name: "n"}
            exp_annotations: {summary: The node n of prod uses 90% of its CPU or memory.}
      - eval_time: 65m
        alertname: MostJobsFail
        exp_alerts:
          - exp_labels: {severity: warning, context: prod}
            exp_annotations: {summary: More jobs of prod failed in the last hour than succeeded.}

  - name: two clusters of one store whose contexts have one name
    interval: 1m
    input_series:
      - {series: 'batchscope_gpus_idle{cluster="a",context="in-cluster"}', values: 8x40}
      - {series: 'batchscope_waiting_jobs{cluster="b",context="in-cluster",reason="insufficient-quota"}', values: 5x40}
    alert_rule_test:
      - {eval_time: 40m, alertname: GpusIdleWhileJobsWait}
