# The dataset is the arrays; its part `rnaseq` holds the normalised counts of the same cell lines
# from one sequencing centre. The cases are male.
format: 1
title: 36 cell lines, on arrays and by RNA-seq
credit: Huang et al. 2007 (arrays) and Pickrell et al. 2010 (RNA-seq), from the package GSVAdata.
terms: Artistic-2.0.
sets: [c2_v3_pathways, sex_entrez]
use: [argonne]
defaults: {recipe: pickrell_huang, ids: entrez, species: human, data: original}
datasets:
  argonne:
    study: pickrell
    fold: 4
    options: {centre: Argonne}
    files: &both
      expression:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/298c307f46fd2516839294092c44bd66de7e02f2/data/commonPickrellHuang.RData
        sha256: 19d3e60e5ab830d4f59bd9d37e674fd311d499eb1f382b497588dd7b97e6d429
      lengths:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/annotEntrez220212.RData
        sha256: 2653580004db826f7443d4138231140aec2c6da6ccbcd3f0f6517c226370a174
  yale:
    study: pickrell
    fold: 4
    options: {centre: Yale}
    files: *both
