extends: _subsets.yaml
description: The observed ES_avg and ES over 1,000 subsets of each size, for two Hallmark sets.

evaluators:
  - statistic_histogram:
      limits: [-1, 1]
      sets: [HALLMARK_MYC_TARGETS_V1, HALLMARK_ALLOGRAFT_REJECTION]
figures:
  - histogram:
      name: fig2
      title: Sampling distributions of ES_avg (gsea_avg) and ES (gsea)
      metric: statistic_density
      rows: method
      columns: set
      colour: subsample_size
      shape: curve
      x_label: enrichment score

claims:
  - id: sampling_narrows
    what: ES varies less between subsets of the largest size than of the smallest
    metric: statistic_sd
    where: {method: gsea}
    each: [set]
    order: N=20 > N=largest
    published: N=20 > N=200
    cause: why_weak_sets.yaml
  - id: sampling_similar
    what: at the largest size, ES and ES_avg have a like mean and standard deviation
    for: {N: [largest]}
    each: {metric: [statistic_mean, statistic_sd], set: null}
    order: ES ~ ES_avg
    scale: amount
    cause: why_weak_sets.yaml
