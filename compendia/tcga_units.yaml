# The dataset is the raw counts, of the genes that the TPM file has too. Its part `tpm` holds the
# TPM, to be treated as counts, and `log_tpm` holds log2(TPM + 1).
format: 1
title: Rectal cancer by RNA-seq, as counts and as TPM side by side
credit: The Cancer Genome Atlas; prepared by Geistlinger et al. 2021.
terms: >-
  Open-access TCGA data; the repository that holds these copies, waldronlab/GSEABenchmarking, states
  no licence.
sets: kegg_2018
defaults: {recipe: grouped_counts_and_tpm, ids: entrez, species: human, data: original}
datasets:
  READ:
    fold: 2
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/READ.rds
        sha256: 40b12811c8c333912b648de9d037a6e6972e15d013da3759875054abce9ba998
      tpm:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/cTD_matched_tpm/READ.rds
        sha256: 8933698e41ac281c78b4a745712498724954d2086856e6371e2b81dfd4ffde42
