# Every built-in method on the same simulated ground, ending in a leaderboard. Nothing is
# downloaded. standard.yaml adds real studies. To enter your own method:
#   benchbench run standard_simulated --add methods/my_method.py
format: 1
name: standard_simulated
description: The simulated part of the standard suite.
seed: 1

permutations: 199
skip_inapplicable: true
check: true

# All but `gene`, which tests no sets.
methods:
  # Competitive
  - camera
  - camera: {label: camera_fixed, correlation: 0.01}
  - cerno
  - corrected_ora
  - gsa
  - gsea
  - gsea_avg
  - gsea_preranked
  - moderated_camera
  - omnibus
  - ora
  - padog
  - romer
  - safe
  - seqgsea
  # Self-contained. Permuting the three Fisher methods would cost more than all the rest.
  - deseq_fm: {label: deseq_fm_chi_square, reference: chi_square}
  - ebayes_fm: {label: ebayes_fm_chi_square, reference: chi_square}
  - edger_fm: {label: edger_fm_chi_square, reference: chi_square}
  - fry
  - globaltest
  - irizarry_chi2
  - irizarry_z
  - mst_ks
  - n_statistic
  - roast
  - samgs
  # Sample scores
  - aucell
  - gsva
  - mean_score
  - mlm
  - plage
  - singscore
  - ssgsea
  - ucell
  - ulm
  - zscore
  # Controls
  - random
  - set_size
  - gene_frequency

experiments:
  # Null scenarios for arrays. No set is enriched, except in `changed_sets`. Collections of 50 sets
  # keep most scenarios cheap; the correlation within a set hardly depends on their number.
  arrays_realistic: &null
    source: realistic_arrays
    replicates: 100
    evaluators: [type1_error, observed_fdr]
  # With `auto`, a permutation test can reach the FDR's threshold for a single set.
  arrays_collection_size: &collection_size
    <<: *null
    grid: {sets: [20, 100]}
    permutations: auto
  arrays_independent: {<<: *null, source: {standard_arrays: {correlation: 0}}}
  arrays_correlated: {<<: *null, source: standard_arrays}
  arrays_background_10:
    <<: *null
    # Small sets, so that many have no changed gene and are null for a self-contained test.
    source: {realistic_arrays: &small_sets {sets: 100, max_set_size: 20}}
    protocol: [&background_10 {change_background: {share: 0.1, effect: 1.0, shift: up}}]
  arrays_background_30: &strong_background
    <<: *null
    # Correlation widens a permutation null, which would hide the error.
    source: {standard_arrays: {correlation: 0}}
    protocol: [&background_30 {change_background: {share: 0.3, effect: 1.5}}]
    grid: {change_background.shift: [both, up]}
  # Even a very conservative self-contained test rejects these sets, which are competitive nulls.
  arrays_background_70:
    <<: *null
    source: {realistic_arrays: &few_sets {sets: 50}}
    protocol: [&background_70 {change_background: {share: 0.7, effect: 3.0}}]
  arrays_changed_sets:
    <<: *null
    source:
      realistic_arrays:
        <<: &changed {sets: 50, de_sets: 15, spared_sets: 15, de_fraction: 1.0, shift: both}
        effect: 1.5
  arrays_unequal_variances: {<<: *null, source: {realistic_arrays: {sets: 50, case_sd: 1.5}}}
  arrays_unequal_groups: {<<: *null, source: {realistic_arrays: {sets: 50, case_fraction: 0.25}}}
  arrays_both_unequal:
    {<<: *null, source: {realistic_arrays: {sets: 50, case_sd: 1.5, case_fraction: 0.25}}}
  arrays_batch:
    {<<: *null, source: {realistic_arrays: {sets: 50, batch_effect: 1.0, confounding: 0.6}}}
  arrays_small: {<<: *null, source: {standard_arrays: {samples: 8}}}
  arrays_3v3: {<<: *null, source: {realistic_arrays: {sets: 50, samples: 6}}}
  # For the level 0.001. Many small sets overlap, which makes 100,000 null tests cheap.
  arrays_tail: &tail
    source:
      standard_arrays:
        <<: &many {genes: 1000, sets: 1000, de_sets: 10, de_fraction: 1.0, set_size: 5, overlap: true}
        effect: 2.0
    replicates: 105
    permutations: 2999
    evaluators: [type1_error, tail_error, observed_fdr]

  # The same for counts, filtered as a user's are.
  counts_realistic: &count_null
    <<: *null
    source: realistic_counts
    protocol: [&filter {filter_genes: {enough_reads: true}}]
  counts_collection_size: {<<: *collection_size, source: realistic_counts, protocol: [*filter]}
  counts_independent: {<<: *count_null, source: {standard_counts: {correlation: 0}}}
  counts_correlated: {<<: *count_null, source: standard_counts}
  counts_background_10:
    {<<: *null, source: {realistic_counts: *small_sets}, protocol: [*filter, *background_10]}
  counts_background_30:
    <<: *strong_background
    source: {standard_counts: {correlation: 0}}
    protocol: [*filter, *background_30]
  counts_background_70:
    {<<: *null, source: {realistic_counts: *few_sets}, protocol: [*filter, *background_70]}
  counts_changed_sets: {<<: *count_null, source: {realistic_counts: {<<: *changed, fold_change: 2.0}}}
  # A tenth of the genes change by one ratio, which is easier to detect at high counts.
  counts_expressed_sets:
    <<: *null
    source: {realistic_counts: {sets: 50, de_sets: 4, de_fraction: 1.0, shift: both, fold_change: 1.5}}
    protocol: [*filter, {random_sets: {genes: expressed, sizes: [25], times: 1, sets: 50}}]
  counts_unequal_depth: {<<: *count_null, source: {realistic_counts: {sets: 50, case_depth: 0.3}}}
  counts_unequal_variances:
    {<<: *count_null, source: {realistic_counts: {sets: 50, case_dispersion: 2.0}}}
  counts_unequal_groups:
    {<<: *count_null, source: {realistic_counts: {sets: 50, case_fraction: 0.25}}}
  counts_both_unequal:
    <<: *count_null
    source: {realistic_counts: {sets: 50, case_dispersion: 2.0, case_fraction: 0.25}}
  counts_batch:
    {<<: *count_null, source: {realistic_counts: {sets: 50, batch_effect: 0.5, confounding: 0.6}}}
  counts_small: {<<: *count_null, source: {standard_counts: {samples: 8}}}
  counts_3v3: {<<: *count_null, source: {realistic_counts: {sets: 50, samples: 6}}}
  counts_tail:
    <<: *tail
    source: {standard_counts: {<<: *many, fold_change: 3.0}}
    protocol: [*filter]
    min_size: 2

  # Power for five kinds of effect, with the error rates of the same trials. A tenth of all genes
  # change too. Spared sets are self-contained nulls, and the remaining sets competitive nulls.
  # Each strength puts the median power over the methods in mid-range.
  arrays_planted_all_genes: &power
    source:
      realistic_arrays:
        <<: &all_genes {sets: 100, de_sets: 5, spared_sets: 5, effect_range: 3, de_fraction: 1.0}
        effect: 0.45
    protocol: [&background {change_background: {share: 0.1, effect: 1.0}}]
    replicates: 100
    permutations: auto
    evaluators: [planted_power, type1_error, observed_fdr]
  arrays_planted_coexpressed:
    <<: *power
    source: {realistic_arrays: {<<: &coexpressed {<<: *all_genes, shift: coexpressed}, effect: 0.5}}
  arrays_planted_half:
    <<: *power
    source: {realistic_arrays: {<<: &half {<<: *all_genes, de_fraction: 0.5}, effect: 0.8}}
  arrays_planted_both:
    <<: *power
    source: {realistic_arrays: {<<: &both {<<: *all_genes, shift: both}, effect: 1.1}}
  arrays_planted_few:
    <<: *power
    source: {realistic_arrays: {<<: &few {<<: *half, shift: few}, effect: 1.2}}
  arrays_planted_many_sets:
    <<: *power
    source: {realistic_arrays: {<<: &many_sets {<<: *coexpressed, sets: 400}, effect: 0.6}}
    replicates: 40
  arrays_planted_3v3:
    <<: *power
    source: {realistic_arrays: {<<: &3v3 {<<: *coexpressed, sets: 50, samples: 6}, effect: 1.1}}

  counts_planted_all_genes: &count_power
    <<: *power
    source: {realistic_counts: {<<: *all_genes, fold_change: 1.2}}
    protocol: [*filter, *background]
  counts_planted_coexpressed:
    {<<: *count_power, source: {realistic_counts: {<<: *coexpressed, fold_change: 1.23}}}
  counts_planted_half: {<<: *count_power, source: {realistic_counts: {<<: *half, fold_change: 1.38}}}
  counts_planted_both: {<<: *count_power, source: {realistic_counts: {<<: *both, fold_change: 1.6}}}
  counts_planted_few: {<<: *count_power, source: {realistic_counts: {<<: *few, fold_change: 1.7}}}
  counts_planted_many_sets:
    <<: *count_power
    source: {realistic_counts: {<<: *many_sets, fold_change: 1.3}}
    replicates: 40
  counts_planted_3v3: {<<: *count_power, source: {realistic_counts: {<<: *3v3, fold_change: 1.6}}}

  full_size:
    source:
      correlated_counts:
        {genes: 15000, sets: 300, de_sets: 15, set_size: 10, max_set_size: 200, overlap: true}
    replicates: 3
    evaluators: [runtime]

figures:
  # Raise the version with any change, here or in standard.yaml, that can change a result.
  - leaderboard: &rules
      title: The standard suite, version 3
      calibration: {type1_error: 0.05, tail_error: 0.001, observed_fdr: 0.05}
      power: [planted_power, planted_power_at_fdr]
      data: {arrays: arrays_*, counts: counts_*}
      only:
        competitive: ["*_background_30", "*_background_70", "*_expressed_sets"]
        self-contained: "*_changed_sets"
      advisory: "*_both_unequal"
      ours: [omnibus, moderated_camera, corrected_ora]
  - leaderboard:
      <<: *rules
      name: summary
      title: "Worst error against mean power: the standard suite, version 3"
      summary: true
