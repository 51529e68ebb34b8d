# For comparing kinds of RNA-seq input. It has fewer genes than the same study in tcga.yaml.
format: 1
title: Rectal cancer by RNA-seq, as log2(TPM + 1)
credit: The Cancer Genome Atlas; prepared by Geistlinger et al. 2021.
terms: >-
  Open-access TCGA data; the repository that holds these copies, waldronlab/GSEABenchmarking, states
  no licence.
sets: kegg_2018
defaults: {recipe: grouped_tpm, ids: entrez, species: human, data: original}
datasets:
  READ:
    fold: 2
    disease: colorectal cancer
    malacards: READ
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/cTD_matched_tpm/READ.rds
        sha256: 8933698e41ac281c78b4a745712498724954d2086856e6371e2b81dfd4ffde42
