# False positives on real B cells, whose donors are dealt into two groups and then summed.
format: 1
source: {compendium: {catalogue: single_cell}}
protocol:
  - keep_cells: {column: cell_type, level: B cells}
  - split_donors: {times: 35}
  - pseudobulk
methods: [camera, fry]
evaluators: [type1_error]
