# Tumours and the adjacent normal tissue of the same patients, blocked by patient. Where a stored
# file cannot be had, the same values are computed from the counts. A study's target is the KEGG
# pathway whose title names its disease (model-labelled); some diseases have none.
format: 1
title: 15 cancers by RNA-seq, variance-stabilised
credit: >-
  The Cancer Genome Atlas; reprocessed by Rahman et al. 2015 (GSE62944) and filtered by Geistlinger
  et al. 2021.
terms: >-
  Open-access TCGA data; the repository that holds these copies, waldronlab/GSEABenchmarking, states
  no licence.
sets: kegg_2018
defaults: {recipe: grouped_log_values, ids: entrez, species: human, data: original}
datasets:
  BLCA:
    fold: 1
    disease: bladder cancer
    malacards: BLCA
    target: hsa05219
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/BLCA.rds
        sha256: 06e80a4b7e6b09ec7f64091dc840526c3765d2fc688817ad8448728566fdb97d
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/BLCA.rds
          sha256: a1ccc44a8c39a984c473f36406a730138ec3e2a400b0d341d9278905f829dc2c
  BRCA:
    fold: 2
    disease: breast cancer
    malacards: BRCA
    target: hsa05224
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/BRCA.rds
        git_blob: c467dd9e84be0e4e824781605d0ccb4671221e42
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/BRCA.rds
          git_blob: 95e0cc65d4edbd7a026ef838da36c9493d8b86ef
  COAD:
    fold: 3
    disease: colorectal cancer
    malacards: COAD
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/COAD.rds
        git_blob: 92d6a316a8163d1902a31f0ddbcb94823e2ecb86
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/COAD.rds
          sha256: f149686e767ed4d6140a4f8c4199814a64b5a20aed80b47951b9b6f3fa5fa422
  HNSC:
    fold: 0
    disease: head and neck squamous cell carcinoma
    malacards: HNSC
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/HNSC.rds
        git_blob: bb87e38d249d16777b83b7ea5ac74d247f347d01
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/HNSC.rds
          sha256: e66e27504807bd60b4fcf93c54dfed45bc999a3b6f3d271a9ed368ee5ba53b3d
  KICH:
    fold: 0
    disease: renal cell carcinoma
    malacards: KICH
    target: hsa05211
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/KICH.rds
        sha256: 1c255ad4f0ab3359de480f07c5fc7ed8a3a08d12d2e553d35376dc24f0d7c3a7
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/KICH.rds
          sha256: c5920951e68bf4c669953f243e28620fe091acfb07dd1203927d7c8395791e46
  KIRC:
    fold: 4
    disease: renal cell carcinoma
    malacards: KIRC
    target: hsa05211
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/KIRC.rds
        git_blob: b279bb14eb4c4c7312fadb6aed8c7cea40f6b0b3
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/KIRC.rds
          git_blob: ada0de887967f57c079719eef32f06821807fd6e
  KIRP:
    fold: 0
    disease: renal cell carcinoma
    malacards: KIRP
    target: hsa05211
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/KIRP.rds
        git_blob: f59d2809c04bbf00ea6d019bfaeb31010686ca2a
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/KIRP.rds
          sha256: 7b883ac43042f3a908187cac9605794723256080ba91902ecce633453c8465e0
  LIHC:
    fold: 1
    disease: hepatocellular carcinoma
    malacards: LIHC
    target: hsa05225
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/LIHC.rds
        git_blob: 5d9ffee77e7dac6817933bf2fa6ce525397e8ba6
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/LIHC.rds
          sha256: ed736d35ad2c691e9e522813ebc376d73990a65b541374c9b14ad378a5fadae6
  LUAD:
    fold: 2
    disease: non-small cell lung cancer
    malacards: LUAD
    target: hsa05223
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/LUAD.rds
        git_blob: fcd72177d904a6f773f0cfd29680a94ca4bd34c5
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/LUAD.rds
          sha256: 29338989f274691ee60a17abf4b7e592cb775b2aa43cdf621b86cc662a174186
  LUSC:
    fold: 3
    disease: non-small cell lung cancer
    malacards: LUSC
    target: hsa05223
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/LUSC.rds
        git_blob: 9b0014a835dcef575573c932b9a34114316fb78b
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/LUSC.rds
          sha256: 7c5b00a997f4b7d995a3a4089ebb061095425de4fb216411311012430fc0317f
  PRAD:
    fold: 4
    disease: prostate cancer
    malacards: PRAD
    target: hsa05215
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/PRAD.rds
        git_blob: e27909eb51ec6ce4034275f33365b05ca0a1b3c5
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/PRAD.rds
          sha256: ff21a1b2c425c6b693892400189c134e24819d81e3b0a13240b519279ac6610b
  READ:
    fold: 2
    disease: colorectal cancer
    malacards: READ
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/READ.rds
        sha256: d32e82b0e39477eeea6e1b836fa9866bdeb0ce4429cb73899d521b1b15c322aa
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/READ.rds
          sha256: 40b12811c8c333912b648de9d037a6e6972e15d013da3759875054abce9ba998
  STAD:
    fold: 3
    disease: gastric cancer
    malacards: STAD
    target: hsa05226
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/STAD.rds
        git_blob: 4be9ad4dacf116dafcd427fa6fe8a7c5a4875219
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/STAD.rds
          sha256: b55eff0e9ccebed0ec96bf65159a2ac20f0ee1b6a2997f12c71a141a7f17f1ce
  THCA:
    fold: 1
    disease: thyroid cancer
    malacards: THCA
    target: hsa05216
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/THCA.rds
        git_blob: 9bbeb35efc8354d4473a067875383cb2275b5602
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/THCA.rds
          sha256: 69be7c078c2449e87b4ff0e85e7f20df0f1b163a1e3e04cab2f61f4d5e66da6a
  UCEC:
    fold: 4
    disease: endometrial cancer
    malacards: UCEC
    target: hsa05213
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_vst/UCEC.rds
        sha256: 70dc298d61a949202cf64f9c3c9378211fcce203271fd404e08c30f211de469e
    fallback:
      recipe: grouped_counts_to_vst
      files:
        expression:
          url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/TCGA_preproc/GSE62944_matched_limmavoom/UCEC.rds
          sha256: daa7597b501d7d03ad4a554bfd56b1b77c62eb564c4c9233f97af8ed1f8d5cb0
