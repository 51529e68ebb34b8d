# What it costs to take cells for replicates, and which scores follow a cell's depth of sequencing.
# No set is changed in any of these trials. The real cells are the CD4 T cells of eight donors.
format: 1
name: single_cells
description: False positives with cells as replicates, and the scores' correlation with depth.
seed: 1
experiments:
  simulated_null:
    source: {single_cells: {fold_change: 1}}
    replicates: 30
    protocol: [{pseudobulk: {compare: true}}]
    methods: &tests [camera, fry, ucell, zscore]
    evaluators: [type1_error]
  real_null:
    source: &kang {compendium: {catalogue: single_cell}}
    protocol:
      - &t_cells {keep_cells: {column: cell_type, level: CD4 T cells}}
      - {split_donors: {times: 35}}
      - {pseudobulk: {compare: true}}
    methods: *tests
    evaluators: [type1_error]
  simulated_depth:
    source: {single_cells: {fold_change: 1}}
    replicates: 10
    analysis: correlate_depth
    methods: &scores [mean_score, zscore, ulm, aucell, ucell, ssgsea, singscore]
    evaluators: [depth_correlation]
  real_depth:
    source: *kang
    protocol: [*t_cells]
    analysis: correlate_depth
    methods: *scores
    evaluators: [depth_correlation]
figures:
  - points:
      name: cells_as_replicates
      metric: type1_error
      rows: experiment
      columns: replicates_are
      reference: {type1_error: 0.05}
  - points:
      name: scores_and_depth
      metric: depth_correlation
      columns: experiment
