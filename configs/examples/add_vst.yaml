# Does limma on variance-stabilised counts find the same genes as voom on the counts themselves?
format: 1
name: add_vst
seed: 1
source: {negative_binomial: {samples: 12}}
replicates: 10
protocol: [add_vst]
methods: [gene]
analysis: correlate_effects
evaluators: [effect_correlation]
