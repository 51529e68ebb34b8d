# UMI counts of about 1,300 genes, with each cell's `donor` and `cell_type`. Neither study has groups
# of its own here, since its cells are not replicates.
format: 1
title: Single blood cells of lupus patients
credit: Kang et al. 2018 (GSE96583); subsets from the package muscat.
terms: Public GEO data; the repository that holds these copies is under GPL-3.
sets: hallmark_ensembl
use: [kang_one_condition]
defaults: {recipe: kang, species: human, data: substitute}
datasets:
  # 12,261 cells of eight donors, all in one condition: a real null.
  kang_one_condition:
    study: kang
    fold: 3
    ids: ensembl
    files:
      expression:
        url: https://raw.githubusercontent.com/HelenaLC/muscat/d5acab66a2468bb51368f527b6cd617de8253a67/data/kang_se.rda
        sha256: f2d6728424b2d40a88ee6c6c2a1f543e9dc798e98990c4f11b5a625470ffe285
  # 1,556 cells of two donors, with and without interferon beta. It goes with `hallmark_symbols`.
  kang_ifnb:
    study: kang
    fold: 3
    ids: symbol
    files:
      expression:
        url: https://raw.githubusercontent.com/HelenaLC/muscat/9c7e814b950cd06964830dbde9f251ac9b5f5d01/data/example_sce.rda
        sha256: 00e5e6f070456c9cca3ad582fbf16e05c8d75ff8b4c23ff5cde74e403a4a992d
