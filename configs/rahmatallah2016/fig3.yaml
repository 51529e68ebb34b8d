extends: _power.yaml
description: >-
  Power against fold change, for sets of 16 genes in 20 samples. Half of a set's changed genes go up and
  half go down.

figures:
  - line:
      name: fig3
      title: Power by the number of changed sets (rows) and their share of changed genes (columns)
      metric: power
      x: fold_change
      rows: de_sets
      columns: de_fraction
      spread: se
      x_label: fold change

claims:
  - id: self_over_competitive
    what: self-contained methods have more power, on average
    metric: power
    units: replicate
    order: self-contained > competitive
  - id: self_order
    what: Fisher's method has the most power of the self-contained methods, and KS the least
    metric: power
    units: replicate
    order: edger_fm,deseq_fm,ebayes_fm > n_statistic,samgs,roast > mst_ks
    cause: why_fisher_power.yaml
  - id: seqgsea_best
    what: SeqGSEA has the most power of the competitive methods, in every panel
    metric: power
    units: replicate
    each: [de_sets, de_fraction]
    order: seqgsea > romer,ssgsea,gsva
  - id: ssgsea_over_gsva
    what: ssGSEA has more power than GSVA
    metric: power
    units: replicate
    order: ssgsea > gsva
  - id: romer_gamma
    what: ROMER gains power with the share of changed genes
    metric: power
    units: replicate
    where: {method: romer}
    order: gamma=0.25,gamma=0.5 > gamma=0.125
  - id: romer_beta
    what: ROMER loses power as more sets change
    metric: power
    units: replicate
    where: {method: romer, de_fraction: 0.5}
    over: de_sets
    order: low_beta > high_beta
    published: beta=0.05 > beta=0.25
  - id: self_beta
    what: no self-contained method's power depends on how many sets change
    metric: power
    units: replicate
    each: {method: [n_statistic, samgs, mst_ks, roast, edger_fm, deseq_fm, ebayes_fm]}
    over: de_sets
    order: low_beta ~ high_beta
    published: beta=0.05 ~ beta=0.25
