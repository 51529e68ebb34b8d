# RMA values, with each gene's probe set of largest IQR. The cases are MLL. The probe map is not the
# one that Hänzelmann et al. 2013 used.
format: 1
title: Leukemia arrays, 17 MLL against 20 ALL
credit: >-
  Armstrong et al. 2002, from the package GSVAdata; probe map from MSigDB 7.0; gene ids from Ensembl
  63.
terms: >-
  Artistic-2.0; the probe map is under the MSigDB terms (Broad Institute), and the Ensembl table
  under MIT.
sets: c2_v3
defaults: {recipe: leukemia, ids: entrez, species: human, data: original}
datasets:
  leukemia:
    fold: 3
    files:
      expression:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/leukemia.RData
        sha256: 20cd19f5c7dc99b1f0c1736a817c00d86e4583b97ad2f875b5cf8292bbd98861
      chip:
        url: https://raw.githubusercontent.com/zqfang/GSEApy/08cb2b689def365f7dee1f5da50c49d3a149cf5a/tests/extdata/Human_AFFY_HG_U95_MSigDB_7_0_final.chip
        sha256: b9176375e48a01722f898fcb973980568479288f33a38245bc54f3b189a0dfb0
      annotation:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/annotEnsembl63.rda
        sha256: cf6c9f30a2d02921bdfcb2ce5bdcac161c869e5d2a2a1df492cfdf0cc3e62ad0
