extends: _ovarian.yaml
description: >-
  Concordance of a joint Cox model on the five sets, or genes, that best predict survival in ovarian
  cancer, in five-fold cross-validation.
notes:
  - The five folds share samples, so their tests are approximate, and can detect only a large lead.
  - PLAGE's sign is made to agree with the z-score, as in fig4.

protocol:
  - filter_genes: {top_iqr: 0.5}
  - describe_data
  - k_fold: {folds: 5}
analysis: {select_then_cox: {top: 5}}
methods: [{gsva: {kernel: gaussian}}, {ssgsea: {normalise: true}}, plage, zscore, gene]
evaluators: [concordance, data_size]
figures:
  - box:
      name: fig6
      title: Predicting survival in ovarian cancer
      metric: [train_concordance, concordance]
      columns: metric
      reference: 0.5
      limits: [0.3, 0.9]
quick: {protocol.k_fold.folds: 2, max_size: 12}

claims:
  - id: "{_id}"
    what: samples with survival times
    metric: samples
    scale: exact
    table: published/fig6.tsv
    cause: The paper gives 588 in its Results and 389 in its Methods, for the data of April 2011.
  - id: cindex_train
    what: GSVA is the best of the scores on the training folds, by mean and median
    metric: train_concordance
    each: {summary: [mean, median]}
    order: gsva > ssgsea,plage,zscore
    cause: &cohort Five folds say little about a small lead, and the data are not those of 2011.
  - id: cindex_test
    what: GSVA is the best on the test folds, by mean and median
    metric: concordance
    each: {summary: [mean, median]}
    order: gsva > ssgsea,plage,zscore,gene
    cause: *cohort
