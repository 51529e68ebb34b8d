# How much does the ranking move when samples are drawn with replacement? Repeated samples make
# p-values too small, so this says nothing about error rates.
format: 1
name: bootstrap
seed: 1
source: paired_samples  # pairs are drawn whole
protocol:
  - bootstrap: {times: 50}
methods: [gsva, camera, fry]
evaluators: [stability]
