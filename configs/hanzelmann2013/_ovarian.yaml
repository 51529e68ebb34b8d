# The data of fig6 and table1.
format: 1
seed: 2013
data: substitute
original: {source.datasets: [TCGA]}
notes:
  - >-
    The paper used TCGA's ovarian arrays of April 2011. A later processing of them is used where it
    can be fetched; the substitute is GSE51088, another cohort with 122 patients.
  - "Reading: the half of the genes with the higher IQR is kept."

source: ovarian
min_size: 10
