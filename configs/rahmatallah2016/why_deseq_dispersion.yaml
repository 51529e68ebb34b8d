extends: _small_null.yaml
description: >-
  The paper does not give DESeq's settings. It may have used each gene's own dispersion, where we
  take the larger of that and the trend, as DESeq does by default. The test covers the sets of 16
  genes.
methods:
  - deseq_fm: {reference: chi_square, dispersion: gene}
