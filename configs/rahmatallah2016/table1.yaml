extends: _many_trials.yaml
description: >-
  Type-I error on simulated counts with no effect, by number of samples and size of set, in ten datasets
  of 1,000 sets a cell.
data: simulated

source: {rahmatallah_null: {pool: pickrell}}
grid:
  samples: [10, 20, 40, 60]
  set_size: [16, 60, 100]
replicates: 10
evaluators: [type1_error]
figures:
  - table:
      name: table1
      title: Type-I error at the level 0.05
      metric: type1_error
      rows: [samples, method]
      columns: set_size
  - line:
      name: table1_plot
      title: Type-I error at the level 0.05
      metric: type1_error
      x: samples
      columns: method
      colour: set_size
      spread: se
      limits: [0, 0.2]
      reference: 0.05
quick: {replicates: 2, source.sets: 30}

names: {N: samples}
claims:
  - id: type1_{samples}_{set_size}_{method}
    what: type-I error at the level 0.05
    metric: type1_error
    causes:
      edger_fm: why_edger_dispersion.yaml
      deseq_fm: why_deseq_dispersion.yaml
      seqgsea: why_seqgsea_errors.yaml
      mst_ks: >-
        With ties left out, the level follows from the group sizes alone: 0.079, 0.092, 0.081 and 0.071.
        The paper's is lower than that with 40 and 60 samples.
    table: published/table1.tsv
  - id: fm_order
    what: with Fisher's method edgeR errs most and eBayes least, averaged over the cells
    metric: type1_error
    units: replicate
    order: edger_fm > deseq_fm > ebayes_fm
    cause: why_fisher_errors.yaml
  - id: seqgsea_trend
    what: SeqGSEA errs more with more samples, averaged over the set sizes
    metric: type1_error
    units: replicate
    where: {method: seqgsea}
    order: N=60 > N=40 > N=20 > N=10
    cause: why_seqgsea_errors.yaml
