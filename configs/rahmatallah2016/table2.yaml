extends: _all_samples.yaml
description: >-
  Which methods detect more sets than others, or sets that are larger, have more DE genes or have longer
  genes.
notes:
  - "Reading: a gene is DE if its moderated t, after voom, has a nominal p below 0.05."
  - >-
    As in the paper, two methods are compared by a rank-sum test on their detected sets. It takes the sets
    as independent, which they are not. A claim agrees only if all of its comparisons are significant.

evaluators: [overlap, size_bias, de_share_bias, length_bias]
figures:
  - table:
      name: table2
      title: >-
        Sets detected, and the chance that a detected set exceeds an undetected one in size, share of DE
        genes and gene length; 0.5 is no bias
      metric: [detected, size_bias, de_share_bias, length_bias]
      rows: method
      columns: metric
  - table:
      name: table2_pairs
      title: The chance that a set of the method exceeds a set of the other, with the rank-sum test's p
      metric: [size_superiority, size_superiority_p, de_share_superiority, de_share_superiority_p,
               length_superiority, length_superiority_p]
      rows: [method, other]
      columns: metric

claims:
  - id: bias_count
    among: the_eleven
    what: SeqGSEA detects the most sets
    metric: detected
    order: seqgsea > all others
    cause: why_seqgsea.yaml
  - id: bias_size_seqgsea
    what: SeqGSEA detects larger sets than KS, the scores and Fisher's method
    metric: size_superiority
    even: 0.5
    order: seqgsea > mst_ks,gsva,ssgsea,edger_fm,deseq_fm,ebayes_fm
    cause: why_seqgsea.yaml
  - id: bias_size_small
    among: the_eleven
    what: the scores and Fisher's method detect the smallest sets
    metric: size_superiority
    even: 0.5
    order: all others > gsva,ssgsea,edger_fm,deseq_fm,ebayes_fm
    cause: why_roast.yaml
  - id: bias_size_ks
    what: KS detects smaller sets than the other multivariate tests, SeqGSEA and ROMER
    metric: size_superiority
    even: 0.5
    order: n_statistic,samgs,roast,seqgsea,romer > mst_ks
    cause: why_roast.yaml
  - id: bias_de_high
    among: the_eleven
    what: Fisher's method detects the sets with the highest share of DE genes
    metric: de_share_superiority
    even: 0.5
    order: edger_fm,deseq_fm,ebayes_fm > all others
    cause: why_roast.yaml
  - id: bias_de_low
    among: the_eleven
    what: KS and SeqGSEA detect the sets with the lowest share of DE genes
    metric: de_share_superiority
    even: 0.5
    order: all others > mst_ks,seqgsea
    cause: why_seqgsea.yaml
  - id: bias_de_ssgsea
    what: ssGSEA's sets have a lower share of DE genes than those of SAM-GS and ROAST
    metric: de_share_superiority
    even: 0.5
    order: samgs,roast > ssgsea
  - id: bias_length_high
    among: the_eleven
    what: ROMER detects the sets with the longest genes
    metric: length_superiority
    even: 0.5
    order: romer > all others
  - id: bias_length_low
    among: the_eleven
    what: GSVA and ssGSEA detect the sets with the shortest genes
    metric: length_superiority
    even: 0.5
    order: all others > gsva,ssgsea
    note: The paper itself finds these differences only moderately or marginally significant.
