extends: _small_null.yaml
description: >-
  The paper does not give edgeR's settings. It may have used one dispersion for all genes, where we
  give each gene its own. The test covers the sets of 16 genes.
methods:
  - edger_fm: {reference: chi_square, dispersion: common}
