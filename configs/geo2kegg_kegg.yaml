# Which method ranks the pathways of a study's disease highest? 42 real microarray studies,
# KEGG pathways, and MalaCards scores of how relevant each pathway is to each disease.
# The studies are downloaded on first use; --allow-missing goes on without those that cannot be had.
format: 1
name: geo2kegg_kegg
seed: 1

source: geo2kegg
permutations: 1000

methods:
  - gsva
  - ssgsea
  - plage
  - zscore
  - ora: {selection: switching}  # the default selects no gene in a weak study, and ranks nothing
  - camera
  - gsea
  - padog
evaluators: [relevance, runtime]
