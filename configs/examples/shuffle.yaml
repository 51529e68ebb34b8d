# How often does a method call a set when the labels mean nothing?
format: 1
name: shuffle
seed: 1
source: correlated_sets  # or a real study, such as golub
protocol:
  - shuffle:
      times: 100
      remove_effect: true  # left in, the real effect acts as correlation between genes
permutations: 199
methods: [gsva, camera, fry, gsea_preranked]
evaluators: [type1_error]
