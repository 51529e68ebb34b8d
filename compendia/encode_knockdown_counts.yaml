# A study's target is the set of genes that the same knockdown changed in another cell line.
format: 1
title: RNA-seq counts of ten knockdowns, two samples against two controls
credit: The ENCODE Project Consortium; prepared by Wang et al. 2024.
terms: ENCODE's data is free to use; the repository that holds these copies is under GPL-3.
sets: encode_k562
defaults: {recipe: encode_counts, ids: ensembl, species: human, data: original, direction: down}
datasets:
  AARS:
    fold: 0
    target: AARS
    perturbed: ENSG00000090861
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/AARS.txt
        sha256: af6d104b56a3e370e00e795735c27a12a5e08968e6aef5412e584908c3d6023c
  AATF:
    study: AATF+AGO1
    fold: 1
    target: AATF
    perturbed: ENSG00000108270
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/AATF.txt
        sha256: c920d436bfd6eb6b4137de79abc0837753dfffc04ed92d4c1ee7027c69cc3ba1
  ABCF1:
    fold: 1
    target: ABCF1
    perturbed: ENSG00000204574
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/ABCF1.txt
        sha256: 4890a1f5e82f6f66316d0d7b37a535755d04bdfac31d2922646672920b6e8053
  ADAR:
    fold: 0
    target: ADAR
    perturbed: ENSG00000160710
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/ADAR.txt
        sha256: 18744070f9fbba1ae405990d3c6fed8652a1ca1da868703ce1368c5ff93b76ae
  AGO1:
    study: AATF+AGO1
    fold: 1
    target: AGO1
    perturbed: ENSG00000092847
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/AGO1.txt
        sha256: 00c2dba447024c1e5e3da624d044a47d6d351c712ac9b5be396332035ff076e3
  AKAP1:
    study: AKAP1+ASCC1
    fold: 2
    target: AKAP1
    perturbed: ENSG00000121057
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/AKAP1.txt
        sha256: f7e4c418ffffdb3df03e632ef9123cb3086d8246ed3b1c6e7fed8fb1d8bea1e7
  AKAP8:
    fold: 3
    target: AKAP8
    perturbed: ENSG00000105127
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/AKAP8.txt
        sha256: 7a524c1e0cadb9301b663d0b9a384031ecd324f5aec3909d93b612a1415dfcd0
  AKAP8L:
    fold: 2
    target: AKAP8L
    perturbed: ENSG00000011243
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/AKAP8L.txt
        sha256: 05364052fffd9b338f9b88985a7ec987a9c9d0d88328cd9e3780ebdc35adcaf0
  APOBEC3C:
    fold: 0
    target: APOBEC3C
    perturbed: ENSG00000244509
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/APOBEC3C.txt
        sha256: 219d3b2266bac54d25e049cb108c2f71d2f5d1e9961b98ca96b4aad642aa1c92
  ASCC1:
    study: AKAP1+ASCC1
    fold: 2
    target: ASCC1
    perturbed: ENSG00000138303
    files:
      expression:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/data/count_matrix/ASCC1.txt
        sha256: 94a3687b87d2c78d62d03da21e2a6dba8477c6c3bfb68344f5cfd356ce32c873
