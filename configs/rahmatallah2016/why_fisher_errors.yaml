extends: _small_null.yaml
description: >-
  The paper may have used more liberal dispersions than the defaults: a common one for edgeR, and
  each gene's own for DESeq. The test covers the sets of 16 genes.
methods:
  - edger_fm: {reference: chi_square, dispersion: common}
  - deseq_fm: {reference: chi_square, dispersion: gene}
  - ebayes_fm: {reference: chi_square, voom_span: 0.5}
