# Primary tumours with follow-up, and days to death; there are no groups. Hänzelmann et al. 2013
# used TCGA's arrays of April 2011: GSE51088 is another cohort, and TCGA is that study in a later
# processing.
format: 1
title: Ovarian cancer arrays, with survival times
credit: >-
  Curated by Ganzfried et al. 2013 (curatedOvarianData) from GEO and TCGA; gene ids from Ensembl 63.
terms: Artistic-2.0; the Ensembl table is under MIT.
sets: c2_v3
use: [GSE51088]
defaults: {recipe: ovarian, ids: entrez, species: human, data: substitute, disease: ovarian cancer}
datasets:
  GSE51088:
    fold: 2
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/GSE51088_eset.rda
        sha256: 20f44d510f06819ebd0fa409cfcfc6a89244f38db5ad00169edea570bc5171de
      annotation:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/annotEnsembl63.rda
        sha256: cf6c9f30a2d02921bdfcb2ce5bdcac161c869e5d2a2a1df492cfdf0cc3e62ad0
  TCGA:
    study: OV
    fold: 4
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/curatedOvarianData/1ef83184773948a02a5f5da214229e281f174f8c/data/TCGA_eset.rda
        git_blob: f7d9c01669e9b4564938a9fa46dcb066e6fb3110
      annotation:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/annotEnsembl63.rda
        sha256: cf6c9f30a2d02921bdfcb2ce5bdcac161c869e5d2a2a1df492cfdf0cc3e62ad0
