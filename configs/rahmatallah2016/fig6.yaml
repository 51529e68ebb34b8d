extends: _all_samples.yaml
description: The methods, clustered by the sets that they detect on all 58 cell lines.
notes:
  - "Reading: the distance is 1 minus the Jaccard index, with average linkage."

evaluators:
  - overlap:
      among:
        - [n_statistic, samgs, mst_ks, roast]
        - [edger_fm, deseq_fm, ebayes_fm]
        - [seqgsea, gsva, ssgsea, romer]
        - [n_statistic, roast, ebayes_fm, romer, gsva]
figures:
  - dendrogram:
      name: fig6
      title: Similarity of the detected sets

terms:
  roast&samgs: {method: roast, other: samgs}
  roast&n_statistic: {method: roast, other: n_statistic}
  samgs&n_statistic: {method: samgs, other: n_statistic}
claims:
  - id: detected_{method}
    what: sets with p < 0.05
    metric: detected
    scale: amount
    table: published/fig6.tsv
  - id: overlap_multivariate
    what: sets that the N-statistic, SAM-GS, KS and ROAST all detect
    metric: shared_by_all
    where: {method: n_statistic, other: "samgs, mst_ks, roast"}
    value: 105
    scale: amount
  - id: overlap_fm
    what: sets that all three forms of Fisher's method detect
    metric: shared_by_all
    where: {method: edger_fm}
    value: 94
    scale: amount
  - id: overlap_competitive
    what: sets that all four competitive methods detect
    metric: shared_by_all
    where: {method: seqgsea}
    value: 18
    scale: amount
  - id: overlap_mixed
    what: sets that the N-statistic, ROAST, eBayes, ROMER and GSVA all detect
    metric: shared_by_all
    where: {method: n_statistic, other: "roast, ebayes_fm, romer, gsva"}
    value: 4
    scale: amount
  - id: roast_samgs
    what: ROAST and SAM-GS share more sets than either does with the N-statistic
    metric: shared
    order: roast&samgs > roast&n_statistic,samgs&n_statistic
    cause: why_roast.yaml
  - id: kinds_separate
    what: self-contained methods are on average nearer to each other than to competitive ones
    metric: jaccard
    where: {method: &self [n_statistic, samgs, mst_ks, roast, edger_fm, deseq_fm, ebayes_fm]}
    terms:
      within: {other: *self}
      across: {other: [seqgsea, gsva, ssgsea, romer]}
    order: within > across
  - id: seqgsea_outlier
    among: the_eleven
    what: SeqGSEA is on average the furthest from the other methods
    metric: jaccard
    where:
      other: [n_statistic, samgs, mst_ks, roast, edger_fm, deseq_fm, ebayes_fm, seqgsea, gsva, ssgsea, romer]
    order: all others > seqgsea
    cause: why_seqgsea.yaml
