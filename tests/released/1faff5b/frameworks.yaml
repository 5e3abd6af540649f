version: 1
frameworks:
  - name: Sweep
    group: example.com
    plural: sweeps
    states:
      - {state: succeeded, condition: Complete}
      - {state: running, condition: Ready}
    pods: [{each: spec, template: template, count: [{path: trials}]}]
