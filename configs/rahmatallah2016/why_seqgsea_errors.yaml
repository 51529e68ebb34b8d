extends: _small_null.yaml
description: >-
  Our SeqGSEA treats the true labels like any others, so its error is 0.05 in every cell. The R package
  scales a gene's score by its mean over the permuted labels alone. The test covers the sets of 16 genes.
methods:
  - seqgsea: {scale_by: permuted}
