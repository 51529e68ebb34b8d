# Small seeded runs that cover every built-in method and the common sources and protocol steps.
format: 1
name: pinned
seed: 7
formats: [svg]
permutations: 49
skip_inapplicable: true
replicates: 2
evaluators: [power, type1_error, auc, mean_log_p_value]
plugins: [evaluators.py]
methods: [camera, gsea, gsva]

experiments:
  arrays:
    source: &arrays {linear_additive: {genes: 300, sets: 8, set_size: 15, de_sets: 2, correlation: 0.2, samples: 12}}
    methods:
      [aucell, camera, cerno, fry, globaltest, gsa, gsea, gsea_avg, gsea_preranked, gsva,
       irizarry_chi2, irizarry_z, mean_score, mlm, mst_ks, n_statistic, omnibus, ora, padog, plage,
       random, roast, romer, safe, samgs, set_size, singscore, ssgsea, ucell, ulm, zscore]
  counts:
    source: &counts {negative_binomial: {genes: 200, sets: 6, set_size: 15, de_sets: 2, samples: 10}}
    methods: [camera, deseq_fm, ebayes_fm, edger_fm, fry, gsea, omnibus, seqgsea, ssgsea]
  blocks:
    source: {correlated_blocks: {samples: 12}}
    permutations: auto
    replicates: 1
  spiked:
    source: *counts
    protocol: [{spike_in: {times: 2, sets: 2}}, {change_background: {share: 0.1}}]
  resampled:
    source: *arrays
    protocol: [{subsample: {sizes: [10], times: 2, reference: false}}, {shuffle: {times: 2}}]
    evaluators: [type1_error, mean_log_p_value]
