# Raw counts of all genes. The cases are the luminal cells, and each state is a block.
format: 1
title: RNA-seq counts of two mammary cell types, in virgin, pregnant and lactating mice
credit: Fu et al. 2015 (GSE60450).
terms: Public GEO data; the repository that holds these copies states no licence.
sets: hallmark_mouse
defaults: {recipe: mammary, filter: auto, ids: entrez, species: mouse, data: original}
datasets:
  mammary:
    fold: 0
    files:
      expression:
        url: https://raw.githubusercontent.com/COMBINE-Australia/RNAseq-R/3e7d4625858d6872ae330f357fefc17c4e845e7b/data/GSE60450_Lactation-GenewiseCounts.txt
        sha256: 128d2411f3169de0cac9963c30152bb5c9a3083ac80fd25651b97cf4b7304691
      samples:
        url: https://raw.githubusercontent.com/COMBINE-Australia/RNAseq-R/3e7d4625858d6872ae330f357fefc17c4e845e7b/data/targets.txt
        sha256: b922958a14c20ec24c12866fad8ffe3d831bc2d6aaa88ec3d9db11bacbee3677
