# 1,740 of the genes. The samples have four subtypes and no cases or controls, so only a method that
# takes any design can test them.
format: 1
title: Glioblastoma arrays, 169 tumours of four subtypes
credit: The Cancer Genome Atlas; subtypes by Verhaak et al. 2010; from the package STATegRa.
terms: Open-access TCGA data; the package is under GPL-2.
sets: cahoy_brain
defaults: {recipe: verhaak, ids: symbol, species: human, data: substitute}
datasets:
  filtered:
    study: verhaak
    fold: 0
    files:
      expression:
        url: https://raw.githubusercontent.com/lunacab/STATegRa/721158da3d7f49468ef67179aa4641acc4f8793f/data/STATegRa_S1.rda
        sha256: d42e1ecd2d50d7c9aa715c4b5646e49ce9a1b9a2423dcf3c46a5c4f9ed801a22
