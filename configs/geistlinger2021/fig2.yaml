extends: _compendia.yaml
description: Seconds that each method takes on a microarray study with GO sets, on one thread.
experiments: {geo2kegg_kegg: null, tcga_kegg: null, tcga_go_bp: null}
evaluators: [runtime]
quick:
  experiments.geo2kegg_kegg.source.datasets: null
  experiments.tcga_kegg.source.datasets: null
  experiments.tcga_go_bp.source.datasets: null

figures:
  - box:
      name: fig2
      metric: runtime
      label: seconds
      sort: median
      log: true

claims:
  - id: fastest
    what: mean seconds of CAMERA
    metric: runtime
    where: {method: camera}
    value: 7.7
    not_comparable: &r_time It is the time of the authors' R code, on their machine.
  - id: slowest
    what: mean minutes of GSEA
    metric: runtime
    where: {method: gsea}
    times: 0.0166667
    value: 32.6
    not_comparable: *r_time
  - id: runtime_groups
    what: three groups of methods by speed
    metric: runtime
    order: "gsa,padog,gsea > safe,samgs,roast,gsva > camera,ora,globaltest"
    not_comparable: The order describes the R packages, and not the methods.
  - id: "runtime_geo2kegg_go_bp_{method}"
    what: median seconds
    metric: runtime
    summary: median
    not_comparable: *r_time
    table: published/fig2_runtime_geo2kegg_go_bp.tsv
  - id: "runtime_mean_{method}"
    what: mean seconds
    metric: runtime
    not_comparable: *r_time
    table: published/fig2_runtime_mean.tsv
