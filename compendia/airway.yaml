# Raw counts of all genes. The cases were treated, and each cell line is a pair.
format: 1
title: RNA-seq counts of four airway muscle cell lines, with and without dexamethasone
credit: Himes et al. 2014 (GSE52778).
terms: Public GEO data; the repository that holds these copies is under CC-BY-NC-SA-4.0.
sets: hallmark_ensembl
defaults: {recipe: airway, filter: auto, ids: ensembl, species: human, data: original}
datasets:
  airway:
    fold: 0
    files:
      expression:
        url: https://raw.githubusercontent.com/bioconnector/workshops/68ff3e4868b0e5673a1c4399828a3e0adc72f8e4/data/airway_rawcounts.csv
        sha256: 504f3148e23e84061f3f28d109a37732ccc9f1f8e4833b00b105307f2f8eb326
      samples:
        url: https://raw.githubusercontent.com/bioconnector/workshops/68ff3e4868b0e5673a1c4399828a3e0adc72f8e4/data/airway_metadata.csv
        sha256: 05bd7e78a0ca5b2a2f60ec715296381ca19f31a8c5a51e70c9f60583fa9fcf97
