# The cases lack one gene, and a study's targets are the sets that hold that gene.
format: 1
title: Arrays of ten mouse knockouts
credit: The authors of the GEO studies; prepared for PathwayKO.
terms: Public GEO data; the repository that holds these copies is under CC-BY-NC-ND-4.0.
sets: kegg_2018_mouse
defaults: {recipe: mouse_knockout, ids: entrez, species: mouse, data: original}
datasets:
  GSE146756_Stk11:
    study: GSE146756
    fold: 2
    perturbed: 20869
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE146756_preprocess_output/GSE146756_Stk11_RMA_PREP.RData
        sha256: c6f152cc2063b22fa3eb6436afd81b0ff8a3b037a3bcf43dc387c2b949092b11
  GSE22873_Myd88:
    study: GSE22873
    fold: 4
    perturbed: 17874
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE22873_preprocess_output/GSE22873_Myd88_RMA_PREP.RData
        sha256: 341d1fd13c987f0dcaa4059d3298c3e0446e62aaa1207c2c280e0415623e1dd3
  GSE35160_Nfe2l2:
    study: GSE35160
    fold: 1
    perturbed: 18024
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE35160_preprocess_output/GSE35160_Nfe2l2_RMA_PREP.RData
        sha256: 24699f668a8655cc0c2bddf99dcae0f78426089b7fcf3122e1a097fab1ca1017
  GSE39864_Gata3:
    study: GSE39864
    fold: 4
    perturbed: 14462
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE39864_preprocess_output/GSE39864_Gata3_RMA_PREP.RData
        sha256: cb1313b845b60025ecc5924174961bd3e6b7f849a29fd184e9b93f2bf4ac014c
  GSE411_Socs3:
    study: GSE411
    fold: 1
    perturbed: 12702
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE411_400_preprocess_output/GSE411_400_Socs3_RMA_PREP.RData
        sha256: 7ebd36b4cd3b682f2cfb33f3533c7ffb680960f8c9f5af186ee1fc8a46ca09cc
  GSE6837_Ikbke:
    study: GSE6837
    fold: 3
    perturbed: 56489
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE6837_preprocess_output/GSE6837_Ikbke_RMA_PREP.RData
        sha256: 6bf29271fd7526b8f68bee2cffb88cb361bf5c9c1092be0c905e6751ab43fb3a
  GSE70302_Il1a:
    study: GSE70302
    fold: 0
    perturbed: 16175
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE70302_preprocess_output/GSE70302_Il1a_RMA_PREP.RData
        sha256: b389af6bd34737c2aee491e2042c870ae33fa77e12f8121ee8156aafb5e3c73d
  GSE8969_Keap1:
    study: GSE8969
    fold: 2
    perturbed: 50868
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE8969_preprocess_output/GSE8969_Keap1_RMA_PREP.RData
        sha256: c4634a256b79b29a9149c288de63e6ffdc2f26939507f99315b627a18c91fd3a
  GSE9037_Irak4:
    study: GSE9037
    fold: 0
    perturbed: 266632
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE9037_preprocess_output/GSE9037_Irak4_RMA_PREP.RData
        sha256: d8f2a1cd0d9df21e24d044f5f9a57195cc7727f29034578c14de0eef02b70f2b
  GSE95806_Trp53:
    study: GSE95806
    fold: 3
    perturbed: 22059
    files:
      expression:
        url: https://raw.githubusercontent.com/allenaigit/pathwayko/894f5845cc1ce24d38fc64a8b51af5a389e55d21/inst/extdata/geodata/GSE95806_preprocess_output/GSE95806_Trp53_RMA_PREP.RData
        sha256: 6085695b7f592e0e23babba7456d2d97e7681e8bb80af6315a453eae674fc9f2
