# 1,000 shuffles of Golub's labels, in ten replicates so that each can share a permutation null.
format: 1
seed: 2021
data: original

replicates: 10
protocol: [describe_data, {shuffle: {times: 100}}]
permutations: 400
methods:
  - ora: {selection: nominal, universe: annotated}
  - safe: &sharing {annotated_only: true, shared_null: true, permutations: 1000}
  - gsea: *sharing
  - gsa: {annotated_only: true}
  - padog: *sharing
  - camera: {annotated_only: true, correlation: 0.01}
  - camera: {annotated_only: true, correlation: estimate, label: "camera*"}
  - globaltest: {annotated_only: true, reference: permutation}
  - samgs: {annotated_only: true}
  - roast: {annotated_only: true}
  - gsva: {kernel: gaussian, annotated_only: true}
evaluators: [type1_error, data_size]

names: {camera_estimated: "camera*"}
notes:
  - >-
    Shortcut: for SAFE, GSEA and PADOG each 100 shuffles share one null of 1,000 permutations. The
    standard errors take those ten groups as the units.
  - >-
    Shortcut: GSA, SAMGS, GLOBALTEST and ROAST draw 400 permutations or rotations for each shuffle, in
    place of 1,000. Their level is 20 / 401.
  - >-
    Reading: ORA is the hypergeometric test, on genes with a nominal p below 0.05. camera* estimates
    each set's correlation, as in the authors' script; camera fixes it at 0.01.
quick: {replicates: 2, protocol.shuffle.times: 2, permutations: 19}
