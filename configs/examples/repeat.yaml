# The same data every time: whatever varies comes from the method's own random draws.
format: 1
name: repeat
seed: 1
source: correlated_blocks
protocol:
  - repeat: {times: 20}
permutations: 199
methods: [gsea, roast]
evaluators: [stability]
