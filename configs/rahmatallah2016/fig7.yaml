extends: _all_samples.yaml
description: The size, share of DE genes and mean gene length of the sets that each method detects.
notes:
  - "Reading: a gene is DE if its moderated t, after voom, has a nominal p below 0.05."
  - The paper's claims about this figure are judged under table2.

evaluators: [size_bias, de_share_bias, length_bias]
figures:
  - box:
      name: fig7
      title: The sets that each method detects
      metric: [detected_size, detected_de_share, detected_length]
      rows: metric
      kinds:
        self-contained: [n_statistic, samgs, mst_ks, roast, roast_msq, roast_floormean, roast_mean50,
                         edger_fm, deseq_fm, ebayes_fm]
        competitive: [seqgsea, gsva, ssgsea, romer]
