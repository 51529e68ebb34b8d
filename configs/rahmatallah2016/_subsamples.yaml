# All 58 cell lines, and 100 subsets of each size with as many males as females.
extends: _real_data.yaml
permutations: 200
protocol:
  - filter_sets: {min_size: 10, max_size: 500}
  - filter_genes: {annotated: true}
  - describe_data
  - subsample: {sizes: [48, 38, 28, 18], times: 100, groups: equal}
notes:
  - "Reading: each subset is normalised anew."
  - >-
    Shortcut: 200 permutations or rotations in place of 1,000, but for the KS test. A set near p = 0.05
    is then detected less steadily, which does not affect GSVA or ssGSEA.
  - >-
    Errors describe the draw of subsets from these 58 cell lines. A difference between two methods takes
    their errors as independent, though both see the same subsets.
quick:
  permutations: 40
  protocol.filter_sets.names: [KEGG_*]
  protocol.subsample.times: 4
