# One row for each Entrez gene, on a log scale; paired studies have blocks. A study's target is the
# KEGG pathway whose title names its disease (model-labelled); some diseases have none.
format: 1
title: 42 microarray studies of 18 diseases
credit: >-
  Collected by Tarca et al. 2012 and 2013 from GEO, and preprocessed by Geistlinger et al. 2021.
citation: >-
  Tarca et al. (2012), BMC Bioinformatics 13:136;
  Geistlinger et al. (2021), Briefings in Bioinformatics 22:545
terms: >-
  Public GEO data; the repository that holds these copies, waldronlab/GSEABenchmarking, states no
  licence.
sets: kegg_2017
defaults: {recipe: grouped_log_values, ids: entrez, species: human, data: original}
datasets:
  GSE1145:
    fold: 2
    disease: dilated cardiomyopathy
    malacards: DCM
    target: hsa05414
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE1145.rds
        git_blob: 9fdb79fe4e1dbb5ba02670fc976278c6cc865db3
  GSE11906:
    fold: 1
    disease: chronic obstructive pulmonary disease
    malacards: PDCO
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE11906.rds
        git_blob: 36d86ec6360953d9c290bb0bf32fe1e415385299
  GSE1297:
    fold: 0
    disease: Alzheimer disease
    malacards: ALZ
    target: hsa05010
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE1297.rds
        sha256: 64925018719cac9fa17284c5dee62f4336833e61fc617cceac8411e2df3c7e6e
  GSE14762:
    fold: 0
    disease: renal cell carcinoma
    malacards: KIRC
    target: hsa05211
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE14762.rds
        sha256: 12be4f41175cd141711d211351aaa3568e44b6f2d8eca845e8a151a633b670da
  GSE14924_CD4:
    study: GSE14924
    fold: 2
    disease: acute myeloid leukemia
    malacards: LAML
    target: hsa05221
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE14924_CD4.rds
        sha256: f04661548b22d116a8d770ceac54e59628a8a7258d9d3f08a1aa59f37b9f7ff7
  GSE14924_CD8:
    study: GSE14924
    fold: 2
    disease: acute myeloid leukemia
    malacards: LAML
    target: hsa05221
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE14924_CD8.rds
        sha256: 7e7c60bfa2776f238d6496994821c10aee941e441f4c68ee28c53f8a82f52826
  GSE15471:
    fold: 1
    disease: pancreatic cancer
    malacards: PAAD
    target: hsa05212
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE15471.rds
        git_blob: 8aa0b158492ed4146725d54e50589bdb255a9614
  GSE16515:
    fold: 0
    disease: pancreatic cancer
    malacards: PAAD
    target: hsa05212
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE16515.rds
        git_blob: 3f21e77677c1d57cdde90db00d34d96001bee9fc
  GSE16759:
    fold: 4
    disease: Alzheimer disease
    malacards: ALZ
    target: hsa05010
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE16759.rds
        sha256: 6609c2fb57c5981bf8f5d4f43ab5f094f899d1f605edad2e3c61159378f71303
  GSE18842:
    fold: 3
    disease: non-small cell lung cancer
    malacards: LUAD
    target: hsa05223
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE18842.rds
        git_blob: 09769bc835666c2326e2a3ef6ad876764ade37c1
  GSE19188:
    fold: 4
    disease: non-small cell lung cancer
    malacards: LUAD
    target: hsa05223
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE19188.rds
        git_blob: 6a21d597f4681721a045c4e42c8b8b9103a1c90f
  GSE19420:
    fold: 3
    disease: type 2 diabetes
    malacards: DMND
    target: hsa04930
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE19420.rds
        sha256: f0c13671ecc6b7036428c3321a8f9cec7a02ba08079a16541d4f8def7571f307
  GSE19728:
    fold: 1
    disease: glioma
    malacards: GBM
    target: hsa05214
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE19728.rds
        sha256: 6bf1ae83b2a2feca829b174eba9ec270bcc0045b410af02d2b990390cb88f2bd
  GSE20153:
    fold: 1
    disease: Parkinson disease
    malacards: PARK
    target: hsa05012
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE20153.rds
        sha256: 296690417c81c8c8daceca36ea7d62ba22c3b30ebdf9f27b96a9a40c1770731f
  GSE20164:
    fold: 4
    disease: Parkinson disease
    malacards: PARK
    target: hsa05012
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE20164.rds
        sha256: 5e94924266d55e3008a814285da3257212f623b066c09543ba73ff13bf437f9a
  GSE20291:
    fold: 1
    disease: Parkinson disease
    malacards: PARK
    target: hsa05012
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE20291.rds
        sha256: eb4656908db8b34d81a7661034bc8fdc3cada6a660db9b8b4c56720ed850a55e
  GSE21354:
    fold: 2
    disease: glioma
    malacards: LGG
    target: hsa05214
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE21354.rds
        sha256: f8bd246c867e83a3312ff19432a827a3ef815d44f3e0d9a64e1ca418451d3497
  GSE22780:
    fold: 4
    disease: pancreatic cancer
    malacards: PAAD
    target: hsa05212
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE22780.rds
        sha256: e143f3a2836b8f02e61f1eaeaf37304c8d11983242c02a2180cb22788b9f89ca
  GSE23878:
    fold: 0
    disease: colorectal cancer
    malacards: CRC
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE23878.rds
        git_blob: d6b268f29c4930baeb33d1142dbf93006e127510
  GSE24739_G0:
    study: GSE24739
    fold: 3
    disease: chronic myeloid leukemia
    malacards: CML
    target: hsa05220
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE24739_G0.rds
        sha256: 64e43bde257a1ab057bc8a91928712a2dcb7c87b48dc4ae3f336a0cec78c349e
  GSE24739_G1:
    study: GSE24739
    fold: 3
    disease: chronic myeloid leukemia
    malacards: CML
    target: hsa05220
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE24739_G1.rds
        sha256: abe1c3234e6d83eea105c1af37350d3eb26ae75fc5e4e36d98036465dd648d6a
  GSE30153:
    fold: 1
    disease: systemic lupus erythematosus
    malacards: LES
    target: hsa05322
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE30153.rds
        sha256: 53cc892930e774d4a544c549946203ab0076597d5580d65ef952ec8d98607495
  GSE32676:
    fold: 2
    disease: pancreatic cancer
    malacards: PAAD
    target: hsa05212
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE32676.rds
        git_blob: 310c8195836cfe1b7dfd5c33936b59d0b815c60a
  GSE3467:
    fold: 2
    disease: thyroid cancer
    malacards: THCA
    target: hsa05216
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE3467.rds
        sha256: e7c1b33670cab483ac2119962b833f491692fe2ed112df48abf5fe1ad9af4988
  GSE3585:
    fold: 2
    disease: dilated cardiomyopathy
    malacards: DCM
    target: hsa05414
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE3585.rds
        sha256: cfd1a887972cebce1654a5594e7bac1b847b8a2f542b00f06a14dabdb8dd486f
  GSE3678:
    fold: 0
    disease: thyroid cancer
    malacards: THCA
    target: hsa05216
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE3678.rds
        sha256: f57fadf7b1109c409c045a599ad896801b367968a2e62ef21bc095bfaf5cc2c3
  GSE38666_epithelia:
    study: GSE38666
    fold: 3
    disease: ovarian cancer
    malacards: OV
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE38666_epithelia.rds
        git_blob: 36ef992204319e324ef2d42f8b4b134a9fb86fe6
  GSE38666_stroma:
    study: GSE38666
    fold: 3
    disease: ovarian cancer
    malacards: OV
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE38666_stroma.rds
        sha256: af2c78eb3d7794e950b261d85d717a229d20b3956b18700df7f5b3f19c50946d
  GSE4107:
    fold: 4
    disease: colorectal cancer
    malacards: CRC
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE4107.rds
        sha256: ff706d5360f911248cd30d9bf13d894c1ed7917df24898b883f11f7c7c830053
  GSE4183:
    fold: 4
    disease: colorectal cancer
    malacards: CRC
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE4183.rds
        git_blob: 8fbf4a81d6ff87859d7cc502d7578882e634d71f
  GSE42057:
    fold: 2
    disease: chronic obstructive pulmonary disease
    malacards: PDCO
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE42057.rds
        git_blob: 8264bc212aaf7d07edb32f615d52308c4b7bf315
  GSE5281_EC:
    study: GSE5281
    fold: 0
    disease: Alzheimer disease
    malacards: ALZ
    target: hsa05010
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE5281_EC.rds
        sha256: d6686632eac1c2051d7fcb7a561305e39dfbaad04a57ae7ec19476e411fa92ef
  GSE5281_HIP:
    study: GSE5281
    fold: 0
    disease: Alzheimer disease
    malacards: ALZ
    target: hsa05010
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE5281_HIP.rds
        sha256: 546a7627ef9c2cf912b81fb6ea8d7bb7d6d79bd0820810765dc6f26c75b5fcf3
  GSE5281_VCX:
    study: GSE5281
    fold: 0
    disease: Alzheimer disease
    malacards: ALZ
    target: hsa05010
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE5281_VCX.rds
        git_blob: 33f6d056028b9466b3cee10e6f2d1e2cce993263
  GSE6956AA:
    study: GSE6956
    fold: 3
    disease: prostate cancer
    malacards: PRAD
    target: hsa05215
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE6956AA.rds
        sha256: 3fa832eaf6f0c4a5b628a9d54dd7356ffcab4db049fc56f6225a404c2e1b6d96
  GSE6956C:
    study: GSE6956
    fold: 3
    disease: prostate cancer
    malacards: PRAD
    target: hsa05215
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE6956C.rds
        sha256: 4c46577dc911016bbb12ddaad66279b5a51f3053f1acbfdc7ee7be605a80edaa
  GSE7305:
    fold: 0
    disease: endometrial cancer
    malacards: UCEC
    target: hsa05213
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE7305.rds
        sha256: 71553f8273c117c06ebbc8ce2419912ef8c65b079d2145a6ea6f66ff58bf5d4b
  GSE781:
    fold: 3
    disease: renal cell carcinoma
    malacards: KIRC
    target: hsa05211
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE781.rds
        sha256: a4ca63a8a8dcef48f18163289fc78aa7785e829bb2ba481778446d33c8f378df
  GSE8671:
    fold: 1
    disease: colorectal cancer
    malacards: CRC
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE8671.rds
        git_blob: b53ab4ad0b0d0850f16472c2691f59ead80c28f7
  GSE8762:
    fold: 4
    disease: Huntington disease
    malacards: HUNT
    target: hsa05016
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE8762.rds
        sha256: c05070a0944a712653d7b89f155d25906f886043ba5379a0f992b9a00b8f0c56
  GSE9348:
    fold: 3
    disease: colorectal cancer
    malacards: CRC
    target: hsa05210
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE9348.rds
        git_blob: ab5cb0ffcc98cfa73cb5e8686847d25b2a0d9e95
  GSE9476:
    fold: 0
    disease: acute myeloid leukemia
    malacards: LAML
    target: hsa05221
    files:
      expression:
        url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarking/829dd7dc5afaf421f09dc354efdbb0cfb8a88106/data/GEO2KEGG_preproc/GSE9476.rds
        git_blob: 4faa989a6b61f49c548f10be9f13b345e0089478
