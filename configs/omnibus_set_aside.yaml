# The data that reports/omnibus.md set aside before omnibus was designed.
format: 1
name: omnibus_set_aside
description: The default test on studies and generator settings that played no part in its design.
seed: 2

permutations: auto
skip_inapplicable: true
methods: [omnibus]

experiments:
  # Calibration in simulation. No set is enriched.
  arrays_correlated: &rung
    source:
      standard_arrays:
        &arrays {genes: 1500, samples: 14, sets: 40, set_size: 10, max_set_size: 60, correlation: 0.3}
    replicates: 100
    evaluators: [type1_error]
  arrays_background:
    <<: *rung
    protocol: [&background {change_background: {share: 0.2, effect: 2.0}}]
    grid: {change_background.shift: [both, up]}
  arrays_unequal:
    <<: *rung
    source: {standard_arrays: {<<: *arrays, samples: 30, case_sd: 1.5, case_fraction: 0.25}}
  arrays_batch:
    <<: *rung
    source: {standard_arrays: {<<: *arrays, batch_effect: 1.0, confounding: 0.6}}
  arrays_three_a_group:
    <<: *rung
    source: {standard_arrays: {<<: *arrays, samples: 6}}
    protocol: [*background]
  arrays_pairs:
    <<: *rung
    source: {standard_arrays: {<<: *arrays, paired: true}}
    protocol: [*background]
  arrays_trait:
    <<: *rung
    source: {standard_arrays: {<<: *arrays, trait: true}}
    protocol: [*background]
  arrays_three_classes:
    <<: *rung
    source: {standard_arrays: {<<: *arrays, samples: 30, classes: 3}}
    protocol: [*background]
  counts_background:
    <<: *rung
    source: {standard_counts: *arrays}
    protocol: [&filter {filter_genes: {enough_reads: true}}, *background]
  counts_unequal_depth:
    <<: *rung
    source: {standard_counts: {<<: *arrays, case_depth: 0.3}}
    protocol: [*filter]
  counts_unequal:
    <<: *rung
    source: {standard_counts: {<<: *arrays, samples: 30, case_dispersion: 2.0, case_fraction: 0.25}}
    protocol: [*filter]
  counts_batch:
    <<: *rung
    source: {standard_counts: {<<: *arrays, batch_effect: 0.5, confounding: 0.6}}
    protocol: [*filter]
  counts_three_a_group:
    <<: *rung
    source: {standard_counts: {<<: *arrays, samples: 6}}
    protocol: [*filter, *background]

  # The level 0.001 and the FDR: overlapping sets on a strong background.
  arrays_tail: &tail
    source:
      standard_arrays:
        <<: [&many {genes: 4000, sets: 1000, de_sets: 20, de_fraction: 0.8, overlap: true}, *arrays]
        effect: 2.0
    protocol: [*background]
    replicates: 105
    evaluators: &errors [type1_error, tail_error, observed_fdr]
  counts_tail:
    <<: *tail
    source: {standard_counts: {<<: [*many, *arrays], fold_change: 3.0}}
    protocol: [*filter, *background]

  # Calibration on real studies.
  arrays_shuffled:
    source: &geo2kegg
      geo2kegg:
        datasets:
          [GSE14762, GSE16759, GSE19728, GSE20291, GSE22780, GSE30153, GSE3585, GSE4107, GSE6956AA,
           GSE6956C, GSE7305]
    protocol: [&annotated {filter_genes: {annotated: true}}, &shuffle {shuffle: {times: 15}}]
    evaluators: *errors
  counts_shuffled:
    source: &tcga {tcga_counts: {datasets: [COAD, KICH, LUAD, PRAD, THCA]}}
    protocol:
      - *annotated
      - &patients {subsample: {sizes: [16], times: 1, reference: false}}
      - *shuffle
    evaluators: *errors
  arrays_random_sets:
    source: *geo2kegg
    protocol: [*annotated, &random {random_sets: {sizes: [10, 100], times: 5, sets: 1000}}]
    evaluators: *errors
  counts_random_sets:
    source: *tcga
    protocol: [*annotated, *patients, *random]
    evaluators: *errors

  # Power, against the competitive tests that allow for correlation, and ora.
  arrays_planted: &power
    source:
      standard_arrays:
        <<: [&planted {samples: 30, de_sets: 5, de_fraction: 0.4, correlation: 0.1}, *arrays]
        effect: 0.6
    protocol: [&weak_background {change_background: {share: 0.1, effect: 1.0}}]
    grid: {shift: [up, both, few]}
    replicates: 60
    methods: &rivals [omnibus, padog, gsea, camera, safe, ora]
    permutations: 499
    evaluators: [planted_power, type1_error]
  counts_planted:
    <<: *power
    source: {standard_counts: {<<: [*planted, *arrays], fold_change: 1.35}}
    protocol: [*filter, *weak_background]
  arrays_planted_all_genes:
    <<: *power
    source: {standard_arrays: {<<: [*planted, *arrays], de_fraction: 1.0, effect: 0.4}}
    grid: {}
  arrays_planted_real: &planted_real
    source: *geo2kegg
    protocol:
      - *annotated
      - &spike_in {spike_in: {times: 2, effect: 0.8, sets: 15, min_size: 10, max_size: 100}}
      - *weak_background
    methods: *rivals
    permutations: 499
    evaluators: [planted_power, type1_error]
  counts_planted_real:
    <<: *planted_real
    source: *tcga
    protocol: [*annotated, *patients, *spike_in, *weak_background]

  # Are the true sets put first?
  mouse_knockout: &ranks
    source: mouse_knockout
    methods: *rivals
    permutations: 999
    evaluators: [matched_target_rank]
  geo2kegg: {<<: *ranks, source: *geo2kegg, evaluators: [matched_target_rank, matched_relevance]}
