extends: _compendia.yaml
description: Seconds that each method takes on a study, with KEGG sets and on the RNA-seq compendium.
experiments: {geo2kegg_go_bp: null}
evaluators: [runtime]
quick:
  experiments.geo2kegg_go_bp.source.datasets: null

figures:
  - box:
      name: figS3
      metric: runtime
      label: seconds
      sort: median
      log: true

claims:
  - id: "runtime_{experiment}_{method}"
    what: median seconds
    metric: runtime
    summary: median
    not_comparable: It is the time of the authors' R code, on their machine.
    table: published/figS3.tsv
