# The trials of fig1 to fig3: 1,000 subsets of each size.
extends: _nki.yaml
notes:
  - >-
    The substitute allows subsets of 20, 40 and 60, where the paper goes on to 80, 100 and 200. A claim
    about N = 200, or about large N, is judged at the largest size that was run.
  - >-
    Reading: each group of a subset is rounded to an even count. Errors describe the subsets, and take
    the cohort as given.
  - >-
    Shortcut: the null for a size is pooled from 50 permutations of each of its 1,000 subsets. The
    paper draws 10,000 permutations, of one subset by its Methods and of each by its Results.

protocol:
  - filter_sets: {names: [HALLMARK_MYC_TARGETS_V1, HALLMARK_ALLOGRAFT_REJECTION]}
  - subsample: {sizes: [20, 40, 60], groups: even, times: 1000, reference: false}
  - describe_data
permutations: 50
methods:
  - gsea_avg: {keep_null: true}
  - gsea: {metric: mann_whitney, keep_null: true}
original:
  source.datasets: [vijver]
  protocol.subsample.sizes: [20, 40, 60, 80, 100, 200]
  names.largest: 200
quick: {protocol.subsample.times: 10}

names: {N: subsample_size, largest: 60}
