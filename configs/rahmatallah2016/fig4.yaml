extends: _subsamples.yaml
description: >-
  How far a method finds in 100 subsets of each size what it finds on all 58 cell lines, males against
  females.

experiments:
  subsets:
    evaluators: [subsample_rates, data_size]
  collection:  # only counts the sets, before any filter
    protocol: [describe_data]
    methods: [ssgsea]
    evaluators: [data_size]
figures:
  - line:
      name: fig4
      title: Detections in subsets, against those on all 58 cell lines
      where: {experiment: subsets}
      metric: [subsample_tpr, subsample_fpr, subsample_detected]
      x: subsample_size
      columns: metric
      x_label: samples in a subset

claims:
  - id: n_sets
    what: sets analysed
    metric: sets
    where: {experiment: subsets}
    value: 3890
    scale: exact
  - id: n_genes
    what: genes in those sets
    metric: genes
    where: {experiment: subsets}
    value: 11903
    scale: exact
  - id: n_sets_c2
    what: sets in the collection
    metric: sets
    where: {experiment: collection}
    value: 4722
    data: original  # the collection is the paper's, whatever the counts
    scale: exact
  - id: tpr_trend
    among: the_eleven
    what: every method's TPR falls with the sample size
    metric: subsample_tpr
    each: [method]
    order: n=48 > n=38 > n=28 > n=18
  - id: tpr_order
    what: the N-statistic, SAM-GS and ROAST have a higher TPR than Fisher's method, at every size
    metric: subsample_tpr
    each: [subsample_size]
    order: n_statistic,samgs,roast > edger_fm,deseq_fm,ebayes_fm
    cause: why_roast_subsets.yaml
  - id: fpr_trend
    among: the_eleven
    what: the FPR, averaged over the methods, rises as the sample size falls
    metric: subsample_fpr
    order: n=18 > n=48
  - id: fpr_seqgsea
    among: the_eleven
    what: SeqGSEA has the highest FPR, averaged over the sizes
    metric: subsample_fpr
    order: seqgsea > all others
    cause: why_seqgsea_subsets.yaml
  - id: detected_seqgsea
    among: the_eleven
    what: SeqGSEA detects the most sets, at every size
    metric: subsample_detected
    each: [subsample_size]
    order: seqgsea > all others
    cause: why_seqgsea_subsets.yaml
  - id: ks_jump
    what: the FPR of KS, and its number of sets, jump at 18 samples
    where: {method: mst_ks}
    each: {metric: [subsample_fpr, subsample_detected]}
    order: n=18 > n=28
  - id: seqgsea_count
    what: SeqGSEA detects fewer sets in the two smaller sizes
    metric: subsample_detected
    where: {method: seqgsea}
    order: n=48,n=38 > n=28,n=18
    cause: why_seqgsea_subsets.yaml
