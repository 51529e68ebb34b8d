extends: _subsets.yaml
description: The permutation null of ES and of ES_avg, for two Hallmark sets, by the number of samples.

evaluators:
  - null_histogram:
      limits: [-1, 1]
      sets: [HALLMARK_MYC_TARGETS_V1, HALLMARK_ALLOGRAFT_REJECTION]
figures:
  - histogram:
      name: fig1
      title: Null distributions of ES (gsea) and ES_avg (gsea_avg)
      metric: null_density
      rows: subsample_size
      columns: set
      shape: curve
      x_label: enrichment score

claims:
  - id: null_constant
    what: the null of ES is as wide with the most samples as with the fewest
    metric: null_sd
    where: {method: gsea}
    each: [set]
    order: N=20 ~ N=largest
    published: N=20 ~ N=200
    scale: amount
  - id: null_narrower
    what: the null of ES_avg is the narrower, for both sets and every size
    metric: null_sd
    each: [set, subsample_size]
    order: ES > ES_avg
  - id: modes_es
    what: modes of the null of ES, for both sets and every size
    metric: null_density
    summary: modes
    where: {method: gsea}
    each: [set, subsample_size]
    value: 2
    scale: exact
  - id: modes_avg
    what: modes of the null of ES_avg, for both sets and every size
    metric: null_density
    summary: modes
    where: {method: gsea_avg}
    each: [set, subsample_size]
    value: 3
    scale: exact
