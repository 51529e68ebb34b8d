extends: _power.yaml
description: Power of GSVA and ssGSEA where all changed genes go up, and where half of them go down.
notes:
  - "Reading: the supplement could not be had, so the settings are those of Figure 3."

methods: [{gsva: {kernel: poisson, input: counts}}, {ssgsea: {normalise: true}}]
experiments:
  all_up: {source: {rahmatallah_power: {pool: pickrell, shift: up}}}
  balanced: {}
figures:
  - line:
      name: figS4
      title: Power by the direction of the changes, in the panels of Figure 3
      metric: power
      x: fold_change
      rows: de_sets
      columns: de_fraction
      dash: experiment
      spread: se
      x_label: fold change
quick: {experiments.all_up.source.sets: 100}

claims:
  - id: direction_{method}
    for: {method: [gsva, ssgsea]}
    what: power is higher where all changed genes go up
    metric: power
    units: replicate
    over: experiment
    order: all_up > balanced
