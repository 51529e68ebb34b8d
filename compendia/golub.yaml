# The training set, normalised by vsn. The cases are ALL.
format: 1
title: Leukemia arrays, 27 ALL against 11 AML
credit: Golub et al. 1999; prepared by Geistlinger et al. 2021.
terms: >-
  Public data; the repository that holds these copies, waldronlab/GSEABenchmarking, states no
  licence.
sets: go_bp
defaults: {recipe: grouped_log_values, ids: entrez, species: human, data: original}
datasets:
  golub:
    fold: 1
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/golub.rds
        sha256: 0bc971d7d2c6846d77e1b93b06c8b58d2ecf6e3c88e5fa0fbff33cea0eac5bd4
