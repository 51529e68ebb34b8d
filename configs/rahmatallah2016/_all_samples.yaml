# One run of every method on all 58 cell lines.
extends: _real_data.yaml
permutations: 1000
protocol:
  - filter_sets: {min_size: 10, max_size: 500}
  - filter_genes: {annotated: true}
  - describe_sets: {voom_span: 0.5}
notes:
  - >-
    As in the paper, this is one run on one dataset. Its counts have no error bar, though other
    permutations would move them, and could turn a close ordering of counts.
quick:
  permutations: 100
  protocol.filter_sets.names: [KEGG_*, BIOCARTA_*]
