# A study's target is the set of genes that the same knockdown changed in another cell line.
format: 1
title: Rankings of genes after 197 knockdowns
credit: The ENCODE Project Consortium; prepared by Wang et al. 2024.
terms: ENCODE's data is free to use; the repository that holds these copies is under GPL-3.
sets: encode_k562
defaults: {recipe: encode_ranking, ids: ensembl, species: human, data: original, direction: down}
datasets:
  AARS:
    fold: 0
    target: AARS
    perturbed: ENSG00000090861
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AARS.rnk
        sha256: aad9c4855c9fcdf15f8f291e36d1362073f952d45fd2a282538e2fb3f4d0a79b
  AATF:
    study: AATF+AGO1
    fold: 1
    target: AATF
    perturbed: ENSG00000108270
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AATF.rnk
        sha256: 607a032946872f5b064f5e29dcf6b4ff67e43c49a303c13a9fa8ca2580b029b6
  ABCF1:
    fold: 1
    target: ABCF1
    perturbed: ENSG00000204574
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ABCF1.rnk
        sha256: d2f8313dcb76e6c91a4857eb65391ac7f5365e9edea467017cced06f185cccd6
  ADAR:
    fold: 0
    target: ADAR
    perturbed: ENSG00000160710
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ADAR.rnk
        sha256: 8c796dc4079f1cf7c58ca4fdf2d172533cb5b252a2885bb14bb8008e3eafe8e5
  AGO1:
    study: AATF+AGO1
    fold: 1
    target: AGO1
    perturbed: ENSG00000092847
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AGO1.rnk
        sha256: 62f3ab3ac327ec3b1aed8dc9dd43391d80b8146217d0b55b15219630329b9f74
  AKAP1:
    study: AKAP1+ASCC1
    fold: 2
    target: AKAP1
    perturbed: ENSG00000121057
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AKAP1.rnk
        sha256: 2d5a3ad807d5ea11bf8c313e877ba30bbd5bf016f0f851b163969df198e91679
  AKAP8:
    fold: 3
    target: AKAP8
    perturbed: ENSG00000105127
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AKAP8.rnk
        sha256: 488134fc396f37d25e827651e06295326937c71b130ba530a1feaf0528962868
  AKAP8L:
    fold: 2
    target: AKAP8L
    perturbed: ENSG00000011243
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AKAP8L.rnk
        sha256: 8e38131b35d73b3ce63d64869e5272aecb61fc7cc23a2fcf39507631cb9dfc54
  APOBEC3C:
    fold: 0
    target: APOBEC3C
    perturbed: ENSG00000244509
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/APOBEC3C.rnk
        sha256: 42eca9ba01c0268094dc7cf8e9082745351a41b465ec72279705d98a4abc6daf
  ASCC1:
    study: AKAP1+ASCC1
    fold: 2
    target: ASCC1
    perturbed: ENSG00000138303
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ASCC1.rnk
        sha256: 8eaeb1d9eaa43768365beb6c0ca55779bb9ef0bf10d5c35a0777214c311df4fa
  ATP5C1:
    fold: 2
    target: ATP5C1
    perturbed: ENSG00000165629
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ATP5C1.rnk
        sha256: 919fafae1c760a07b2160fd35bb59607e20bd855611c557f6ac703acf93454fa
  AUH:
    fold: 3
    target: AUH
    perturbed: ENSG00000148090
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/AUH.rnk
        sha256: 999e4b4733d86465f286b54935cea89b725ea4c1bb90cdcf6f7b27793a0b663f
  BCCIP:
    fold: 0
    target: BCCIP
    perturbed: ENSG00000107949
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/BCCIP.rnk
        sha256: d605fc5f65bd27715be7bbcd17c198c45bcd87aadc91369a7b37bdff0f1e5278
  BCLAF1:
    fold: 4
    target: BCLAF1
    perturbed: ENSG00000029363
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/BCLAF1.rnk
        sha256: f9815427f808583d3229a4334afdb4c8d7fb521b5de4b4a7bad6bf5fe929e076
  BOP1:
    fold: 0
    target: BOP1
    perturbed: ENSG00000170727
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/BOP1.rnk
        sha256: 3fee5b64fba7317208e12cbdb19714f164422189d39c4a1bf10079e72fd5cdfa
  BUD13:
    fold: 4
    target: BUD13
    perturbed: ENSG00000137656
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/BUD13.rnk
        sha256: 7878b45c5904ad7cde2a7b06c0276f220c6d087e6355c1fa6f7cf2a39fd219cf
  CCAR1:
    fold: 1
    target: CCAR1
    perturbed: ENSG00000060339
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CCAR1.rnk
        sha256: c2399d4f08c174ad0de7f4ab176f494576947ff8ffe6449343e8eeba41150f01
  CCAR2:
    fold: 1
    target: CCAR2
    perturbed: ENSG00000158941
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CCAR2.rnk
        sha256: 0c8e5c3213f05494577e3a101d300024792659f97e63ae53ec5a131821091320
  CELF1:
    fold: 3
    target: CELF1
    perturbed: ENSG00000149187
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CELF1.rnk
        sha256: 1a4f43e40029ecb9c1025f3886a8e841e4ea9fe3ec0fe62cfe5884b8a50369db
  CIRBP:
    fold: 1
    target: CIRBP
    perturbed: ENSG00000099622
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CIRBP.rnk
        sha256: 131301e98a07806474e4a14333dec32e63e93caaa4f77554fcb17d9c63f68606
  CKAP4:
    fold: 3
    target: CKAP4
    perturbed: ENSG00000136026
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CKAP4.rnk
        sha256: e0aa1713b7c26c4c798151ce1d829770f755c792bd9b932d44d29ff48af6e7ed
  CNOT7:
    fold: 1
    target: CNOT7
    perturbed: ENSG00000198791
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CNOT7.rnk
        sha256: d4d3174729aa2ed4f96a89faca16ba38ea00afea05d4439d6c8d96fcd27391bf
  CPSF6:
    fold: 1
    target: CPSF6
    perturbed: ENSG00000111605
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CPSF6.rnk
        sha256: 9c514cb603d5322abee319d3689a6368e56ce6cd75e9b3b80f80aaece2dc3aec
  CPSF7:
    fold: 0
    target: CPSF7
    perturbed: ENSG00000149532
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CPSF7.rnk
        sha256: 0ef3a176a20d67550b98daceceedc833282253fcd6c2478c6f643e56fdc88ab7
  CSTF2:
    fold: 1
    target: CSTF2
    perturbed: ENSG00000101811
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CSTF2.rnk
        sha256: 039fc44a4496f2ac79c4990d1b5d35c8a5d977a69e0e6a3c5347c76d1e99950b
  CSTF2T:
    fold: 2
    target: CSTF2T
    perturbed: ENSG00000177613
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/CSTF2T.rnk
        sha256: bcde3e7227c79aec4388cb3eb8cfb50566aea85a4bc4c821c67b4efdb9b25d7a
  DAZAP1:
    fold: 4
    target: DAZAP1
    perturbed: ENSG00000071626
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DAZAP1.rnk
        sha256: ca389e7fd8bbb2e90f1e47033ee9e2c231cf64cfb2c530b44ec0dd5d59a4ce7d
  DDX1:
    fold: 0
    target: DDX1
    perturbed: ENSG00000079785
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX1.rnk
        sha256: 2aa60e66a8bb99b451489626dd53f5af7087eaec81e89b9ce99c4106d6088343
  DDX19B:
    fold: 0
    target: DDX19B
    perturbed: ENSG00000157349
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX19B.rnk
        sha256: 45b97934133415de5a2f2597e95d29c2f6a8ccc2b544337db71fb571214119ce
  DDX24:
    fold: 0
    target: DDX24
    perturbed: ENSG00000089737
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX24.rnk
        sha256: f6fe5ca7f8931645a37c0daf2b3109779f3db26ea33b648e94c670089a09c05d
  DDX27:
    fold: 0
    target: DDX27
    perturbed: ENSG00000124228
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX27.rnk
        sha256: 6865bc5ddd873c38edc877e09efb3597d7325fe1534bb621855cec0f30733002
  DDX28:
    fold: 3
    target: DDX28
    perturbed: ENSG00000182810
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX28.rnk
        sha256: 7ef76dfb9b57f87b8aaa22cd085c608684261049caaf418b6a7b09fac55ef3b3
  DDX3X:
    fold: 2
    target: DDX3X
    perturbed: ENSG00000215301
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX3X.rnk
        sha256: fa09910d5e34c2b4c9ed73d9f46ddbd288612c142c5d6b2a9d4eeb27bc201aa6
  DDX47:
    fold: 3
    target: DDX47
    perturbed: ENSG00000213782
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX47.rnk
        sha256: 6b5a59a2b4ea5209e678f4a24255f24d6b0bc0945061bbda20c2e978347c28e2
  DDX52:
    fold: 3
    target: DDX52
    perturbed: ENSG00000141141
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX52.rnk
        sha256: 8c619d3d51a654c0e6e1325d7996eea8aff3411b2bd927cb6f41b31e734d8351
  DDX55:
    fold: 2
    target: DDX55
    perturbed: ENSG00000111364
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX55.rnk
        sha256: 551116f8e97549fcb7e21faf5c8b8b320de3eca232a9ec2ddd0d1fda62d27b22
  DDX6:
    fold: 2
    target: DDX6
    perturbed: ENSG00000110367
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DDX6.rnk
        sha256: 43a45794e93ba750adf69a915cf9eaba181e0c95b9ed32618d7a72bd2e58a603
  DHX30:
    fold: 0
    target: DHX30
    perturbed: ENSG00000132153
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DHX30.rnk
        sha256: 0aee2696b2625bd3b712712a7ad7b112ae548d306359b485184027ae3b91cdc1
  DKC1:
    fold: 4
    target: DKC1
    perturbed: ENSG00000130826
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DKC1.rnk
        sha256: e5b1c4ecdc99c41513c86bc5f3c4feb3b6418ff8bcf69f8e5a624b24626ba931
  DNAJC2:
    fold: 0
    target: DNAJC2
    perturbed: ENSG00000105821
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DNAJC2.rnk
        sha256: 34c47fada60ecf0b7aa2c974dcc6bd237871daa5622cf0b6096441a3dc36bfd5
  DNAJC21:
    fold: 4
    target: DNAJC21
    perturbed: ENSG00000168724
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/DNAJC21.rnk
        sha256: 355957fe22d4badbdec53b33cc6bacb1dd315a5cb0fd690f4626c0ecd1adc1d1
  EEF2:
    fold: 1
    target: EEF2
    perturbed: ENSG00000167658
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EEF2.rnk
        sha256: 8c8cf0c07dd8a2852d886be36ee6f3051930cc72d3a312a5db49d855a50201d4
  EFTUD2:
    fold: 2
    target: EFTUD2
    perturbed: ENSG00000108883
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EFTUD2.rnk
        sha256: 66d3d09c872f3de11614f37b058eed3daf8f947a772c534e769c40d185bfc8ae
  EIF2S1:
    fold: 4
    target: EIF2S1
    perturbed: ENSG00000134001
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF2S1.rnk
        sha256: 18a7663f395f0e755893980695994cf23bef8a4bd23c6b13cad377384ae64d82
  EIF2S2:
    fold: 3
    target: EIF2S2
    perturbed: ENSG00000125977
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF2S2.rnk
        sha256: 3ce381b8da29bdaad1a7fc7dbbbfb325573990ebace92094814ff4cc329eca0a
  EIF3D:
    fold: 0
    target: EIF3D
    perturbed: ENSG00000100353
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF3D.rnk
        sha256: 8b6a61f644ae667526d710a64c5974eb34b1ab984c9443bd183235561fa67dd2
  EIF3G:
    fold: 0
    target: EIF3G
    perturbed: ENSG00000130811
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF3G.rnk
        sha256: 3f9c6745015b85b2ceae4c89904c7861236b83bb87bf6469cfd1d24739f6f3bd
  EIF4A3:
    fold: 2
    target: EIF4A3
    perturbed: ENSG00000141543
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF4A3.rnk
        sha256: 952047c900830ca36a42c5d47c204b03390325434a008db139604225a31489ac
  EIF4B:
    fold: 0
    target: EIF4B
    perturbed: ENSG00000063046
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF4B.rnk
        sha256: 9ec7f57746ed3779f8eafb822886c1b4e05ff210670a2632c4a504d57ef12154
  EIF4G1:
    fold: 2
    target: EIF4G1
    perturbed: ENSG00000114867
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF4G1.rnk
        sha256: 68e82dee95889b9d450da7b4e9152be2e388612c4e400a537d8b15680378cd13
  EIF4G2:
    fold: 4
    target: EIF4G2
    perturbed: ENSG00000110321
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EIF4G2.rnk
        sha256: 1f9747e1404e0491ed7dcdc8424a8f536373671f241a8d8338261af9b2883a9a
  ESF1:
    fold: 0
    target: ESF1
    perturbed: ENSG00000089048
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ESF1.rnk
        sha256: c62d7b05590fb680f32554a98b4ff4329013a6d896556b63e511b636a64f886e
  EWSR1:
    fold: 0
    target: EWSR1
    perturbed: ENSG00000182944
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EWSR1.rnk
        sha256: 8e95368ad1962e6fabedbb2cb804d145e7a1f021493bcaf821e876163b46e122
  EXOSC9:
    fold: 4
    target: EXOSC9
    perturbed: ENSG00000123737
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/EXOSC9.rnk
        sha256: 4601d9bd9ba47ccad56a577fd392144008c7731defd3ee4fc79bc7f1819f2825
  FAM120A:
    fold: 4
    target: FAM120A
    perturbed: ENSG00000048828
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FAM120A.rnk
        sha256: 2662f7e1c2a3e3a0ff307645caed83633c24a7668bc5dc8c30557232579ec147
  FASTKD2:
    fold: 1
    target: FASTKD2
    perturbed: ENSG00000118246
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FASTKD2.rnk
        sha256: 979926b06a4ba2d4926f40e9b76fe995d0492bf74f1de5846fcebde3da2adbe0
  FIP1L1:
    fold: 1
    target: FIP1L1
    perturbed: ENSG00000145216
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FIP1L1.rnk
        sha256: b63c5ee25ef1bd40adb7b244beced353968f0238fd64673546973ee7ad229ddd
  FKBP4:
    fold: 4
    target: FKBP4
    perturbed: ENSG00000004478
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FKBP4.rnk
        sha256: cf9cf74846fcfdf9be6beb17a7ef44b647d6fe2431eedc34993f29396b6f08a4
  FMR1:
    fold: 1
    target: FMR1
    perturbed: ENSG00000102081
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FMR1.rnk
        sha256: 0fb4007440b29f643a8f7b714aae64d9c4af50c9a703e7d0f2575e2c068151d6
  FTO:
    fold: 3
    target: FTO
    perturbed: ENSG00000140718
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FTO.rnk
        sha256: c08aeddb808387c139b563f54f489e6eacbba80a67d7ccdd7da6e11748fe1600
  FUBP3:
    fold: 1
    target: FUBP3
    perturbed: ENSG00000107164
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FUBP3.rnk
        sha256: b74c52d89302c4add466906959dd58ee22b1eaeb9c602c8210fcd683b0793c31
  FUS:
    fold: 1
    target: FUS
    perturbed: ENSG00000089280
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FUS.rnk
        sha256: ac6e006b4d034a50ae7dc5ea266c23558fe24294c5a803a604cd3e8895d75b93
  FXR1:
    fold: 3
    target: FXR1
    perturbed: ENSG00000114416
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/FXR1.rnk
        sha256: 149f396a998c113e00fba5ccf53997b8c5cc05772148d22542692d5642577251
  G3BP1:
    fold: 3
    target: G3BP1
    perturbed: ENSG00000145907
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/G3BP1.rnk
        sha256: bfa355aebb5027f1e386cb5553cb02cc1da243a7ded92da03742e88b61cacbf9
  G3BP2:
    fold: 2
    target: G3BP2
    perturbed: ENSG00000138757
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/G3BP2.rnk
        sha256: 86e7aba95405f0e68848e12ea2f3c7e4c0135583df219f08198140a3f7e12eab
  GEMIN5:
    fold: 2
    target: GEMIN5
    perturbed: ENSG00000082516
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/GEMIN5.rnk
        sha256: 06a8ad4bdae437f097053f97812c8aef049b6ba682e11a75a0a6efec063368ac
  GPKOW:
    fold: 4
    target: GPKOW
    perturbed: ENSG00000068394
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/GPKOW.rnk
        sha256: 11264a0e9b16f3b535f92bf73ae1efe3222ed9bd8c3191bb78b0085ae95d5efd
  GRSF1:
    fold: 2
    target: GRSF1
    perturbed: ENSG00000132463
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/GRSF1.rnk
        sha256: 7458fcb409c5f57d33baaea7ced65f9808672870459711acc9d80aac0be218aa
  GRWD1:
    fold: 2
    target: GRWD1
    perturbed: ENSG00000105447
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/GRWD1.rnk
        sha256: bb052b1ca98b28a47c2f47d634e02499c344b9a8fa9077dcf44365dd4fbaf37b
  GTF2F1:
    fold: 1
    target: GTF2F1
    perturbed: ENSG00000125651
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/GTF2F1.rnk
        sha256: b57a9269ab0e5b35ef110b609bf6ce7ab18180bcdc8ea618c211fe78a789e221
  HLTF:
    fold: 4
    target: HLTF
    perturbed: ENSG00000071794
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HLTF.rnk
        sha256: 3a9d7c34f41dd6640b9a542e1de23ef83f62147635edfd16166fc0d71465c9c8
  HNRNPA0:
    fold: 4
    target: HNRNPA0
    perturbed: ENSG00000177733
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPA0.rnk
        sha256: 1b1ab6e259776bd172b989fd5e0ca2b7f5aff84afc25ce66b506ca0a7e8e713b
  HNRNPA1:
    fold: 0
    target: HNRNPA1
    perturbed: ENSG00000135486
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPA1.rnk
        sha256: 94a588b0f9f5a952cc5afdab9f4a44bc7dc559483b7168003b44fc629e2bef85
  HNRNPA2B1:
    fold: 1
    target: HNRNPA2B1
    perturbed: ENSG00000122566
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPA2B1.rnk
        sha256: 3f28db30f33f6322faba65b74208f58bbf56789184993a7752b1670f101e1464
  HNRNPAB:
    fold: 3
    target: HNRNPAB
    perturbed: ENSG00000197451
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPAB.rnk
        sha256: 52baf7e3f8efcbed6845f2e9be0496ce1f2b5c7b6fa9017aa46bdf846bb29d9b
  HNRNPC:
    fold: 1
    target: HNRNPC
    perturbed: ENSG00000092199
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPC.rnk
        sha256: 997a57bb3c481e55bc24b901d67fd268b7d17d47cc7c8eee563fa42c3881c4ec
  HNRNPK:
    fold: 4
    target: HNRNPK
    perturbed: ENSG00000165119
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPK.rnk
        sha256: 1e13632ecef3ae2893c396d3c6d42093e53989cd6ca9b485dfd6fc3e65fbe09b
  HNRNPL:
    fold: 2
    target: HNRNPL
    perturbed: ENSG00000104824
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPL.rnk
        sha256: 91216cdea1182b19f94dafcf29ea91bcad3c5d9691364326a71bebd580f1da36
  HNRNPM:
    fold: 1
    target: HNRNPM
    perturbed: ENSG00000099783
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPM.rnk
        sha256: 93c07ec03076b3442727723dfd6ea6ae05b69b2525f8f13cc11105aceffaecfa
  HNRNPU:
    fold: 2
    target: HNRNPU
    perturbed: ENSG00000153187
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPU.rnk
        sha256: 39db43180d4ae57320e2842a3d744b9d43387672bc833d36a072ef5abb10421c
  HNRNPUL1:
    fold: 4
    target: HNRNPUL1
    perturbed: ENSG00000105323
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HNRNPUL1.rnk
        sha256: 871e923f679b1796855f8a15bf3099a262122a5d5d07fcad099fc433dcde5e7a
  HSPD1:
    fold: 1
    target: HSPD1
    perturbed: ENSG00000144381
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/HSPD1.rnk
        sha256: 1bdaf5499d4e9798b2ef1b6aae3e6aa8978ebc0626b34cb1d8f638a8074c5086
  IGF2BP2:
    fold: 1
    target: IGF2BP2
    perturbed: ENSG00000073792
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/IGF2BP2.rnk
        sha256: fb003dda7c3068e853034e94d933a6c53a03eeff311e087557e787bbc1558bac
  IGF2BP3:
    fold: 3
    target: IGF2BP3
    perturbed: ENSG00000136231
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/IGF2BP3.rnk
        sha256: edf2f128819e2968310baf9f986b6e78b1a5ae0f0036123b502fa654060559ea
  ILF2:
    fold: 3
    target: ILF2
    perturbed: ENSG00000143621
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ILF2.rnk
        sha256: 92832323e7022d11a412828fe82878517c247a84d2a2254e25bd991d8ad93582
  ILF3:
    fold: 4
    target: ILF3
    perturbed: ENSG00000129351
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ILF3.rnk
        sha256: b6b7e989a92c50766355505bfb59951b3bb90adee96f363e6a3c37a4c61f0c11
  KHDRBS1:
    fold: 1
    target: KHDRBS1
    perturbed: ENSG00000121774
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/KHDRBS1.rnk
        sha256: 2f905a6d8348359cd8fbae857e7e17d44463fd75bb7f17141c7dfb56f80a048c
  KHSRP:
    fold: 4
    target: KHSRP
    perturbed: ENSG00000088247
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/KHSRP.rnk
        sha256: 2280ccf115eb2141b24511cd3e50b6bfe846f281e470fc4d14eed466637f434c
  KIF1C:
    fold: 1
    target: KIF1C
    perturbed: ENSG00000129250
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/KIF1C.rnk
        sha256: 83d2af170b4fd6bd57aa45cceac517a37c6b2a8422967de2c1d4cfef11479e2c
  KRR1:
    fold: 1
    target: KRR1
    perturbed: ENSG00000111615
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/KRR1.rnk
        sha256: 99402e4bf5f2cd485e72526812c15b751cedfd2601cbb888712ccd0254737415
  LARP4:
    fold: 1
    target: LARP4
    perturbed: ENSG00000161813
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/LARP4.rnk
        sha256: 0bbe21e6bc2f5ae5f16b204daac4233f34621fe91d6d5413e64c6bf5e0050051
  LARP7:
    fold: 2
    target: LARP7
    perturbed: ENSG00000174720
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/LARP7.rnk
        sha256: e4d41734e103ffd6ada761bb4227bc44ce12870a5f1da4c3561e1ebf360a813c
  LIN28B:
    fold: 1
    target: LIN28B
    perturbed: ENSG00000187772
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/LIN28B.rnk
        sha256: 7aec36dca19aed716d1a9557adb37a41431faf40e981256ef355348499bc047c
  LSM11:
    fold: 0
    target: LSM11
    perturbed: ENSG00000155858
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/LSM11.rnk
        sha256: fb67b56a1482c3d149ec6d962eaee46ab3bea46bb23467a3a5761cfb16ec5c44
  MAGOH:
    fold: 2
    target: MAGOH
    perturbed: ENSG00000162385
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/MAGOH.rnk
        sha256: 3923dfb4682b0805e1f04374de59786e103991df7a5a68bc8cb38266535908d2
  MATR3:
    fold: 4
    target: MATR3
    perturbed: ENSG00000015479
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/MATR3.rnk
        sha256: 2ac8cedc0fa9b79be9c461f679afd6fe7d3ad8373460c72bdf297037681732d1
  METAP2:
    fold: 4
    target: METAP2
    perturbed: ENSG00000111142
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/METAP2.rnk
        sha256: 6f21c2d6f505502840e839a8a90d12e2e94b93e604c2d6324d62eb57a02bc329
  MSI2:
    fold: 4
    target: MSI2
    perturbed: ENSG00000153944
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/MSI2.rnk
        sha256: 44933d7ca1140cd3d7cfedad00c23c7cd3f38d13bad8e8aa1a5864b2daea79bd
  MTPAP:
    fold: 2
    target: MTPAP
    perturbed: ENSG00000107951
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/MTPAP.rnk
        sha256: 87bc5e0808c511b428a978f3c00a296fd9789f5f9e58c4dda0a5aa27ed8cb826
  NAA15:
    fold: 1
    target: NAA15
    perturbed: ENSG00000164134
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NAA15.rnk
        sha256: e4c92dfe4146b221ec4707a0a228afe82b5619684a4b23d17500c362ecf33bce
  NCBP2:
    fold: 0
    target: NCBP2
    perturbed: ENSG00000114503
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NCBP2.rnk
        sha256: 365f3af6cddcc8c1ff2c01423433e05a06cdf911ca86587dd96056688f3e9826
  NELFE:
    fold: 3
    target: NELFE
    perturbed: ENSG00000204356
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NELFE.rnk
        sha256: 654a47aa96a5fdadc770d5112da89b60fda3c03399714c11dedb3bde6ee4a847
  NOL12:
    fold: 0
    target: NOL12
    perturbed: ENSG00000100101
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NOL12.rnk
        sha256: 8d6cdb62474c2f32df047f7fde40be2c818dd0e2c37a548b4e56d17ee0259fa4
  NONO:
    fold: 2
    target: NONO
    perturbed: ENSG00000147140
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NONO.rnk
        sha256: 690d0809b44243ddb2d5202cb68cab141d7c8fd5a08fc3218a9aef181f9b4b26
  NPM1:
    fold: 3
    target: NPM1
    perturbed: ENSG00000181163
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NPM1.rnk
        sha256: d08a327dfbaabfe3823ed28a4bd8020af857b6ffa210f437ae106c5a787d470b
  NSUN2:
    fold: 3
    target: NSUN2
    perturbed: ENSG00000037474
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NSUN2.rnk
        sha256: c9977427357cde80572ea153d0e073f7ebee79bcfd55e65952ed604b24b17ad1
  NUFIP2:
    fold: 4
    target: NUFIP2
    perturbed: ENSG00000108256
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NUFIP2.rnk
        sha256: cf2c63b0d0dfe4b63e785476c3ff760d5b618bf7663acaeb6565df01ff2fe947
  NUSAP1:
    fold: 3
    target: NUSAP1
    perturbed: ENSG00000137804
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/NUSAP1.rnk
        sha256: 9f26d328ba4f69fa91e69d76bd012c9fe6844f5077a47c95fb9b03c5e4bdfc4e
  PA2G4:
    fold: 0
    target: PA2G4
    perturbed: ENSG00000170515
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PA2G4.rnk
        sha256: 63ff72f074ff28ebfb2121bee01df2b04af6fdd3a13e4fee3e0737359cb2d10b
  PABPC1:
    fold: 2
    target: PABPC1
    perturbed: ENSG00000070756
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PABPC1.rnk
        sha256: 3c5087fa9035737ecc84e7791f84d9a51d8753aba63319f96a75a1c6dfe03c15
  PABPC4:
    fold: 3
    target: PABPC4
    perturbed: ENSG00000090621
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PABPC4.rnk
        sha256: f268934528942f994881be1864f3c7f339f2cd8365a87278344f628cd47af788
  PARN:
    fold: 4
    target: PARN
    perturbed: ENSG00000140694
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PARN.rnk
        sha256: c809a6d96c9ba705139adb9adf2b85652cf15206537d0f8f1c794b6173ce0493
  PCBP1:
    fold: 4
    target: PCBP1
    perturbed: ENSG00000169564
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PCBP1.rnk
        sha256: 3cb9aa128b1740c9132acb550ecf10c383d25f2d4b18f280659d23478514769a
  PCBP2:
    fold: 3
    target: PCBP2
    perturbed: ENSG00000197111
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PCBP2.rnk
        sha256: 4baab8e67bda50f56b1b67eee31d6a585c1850be9b44990966a0f467db9bb234
  PES1:
    fold: 3
    target: PES1
    perturbed: ENSG00000100029
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PES1.rnk
        sha256: fe7623a8590c43ddad20d2459523f4143ec028b0f5ffc08b239d8edbb9b5b537
  PHF6:
    fold: 4
    target: PHF6
    perturbed: ENSG00000156531
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PHF6.rnk
        sha256: b2af51fb401fea7be902e71dbdbc1ec57ed0ded59cf69e25eb77f72ace6fd41f
  PKM:
    fold: 2
    target: PKM
    perturbed: ENSG00000067225
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PKM.rnk
        sha256: bd4276468e932893d5a70e9df4833bd78d02c480399238485a5b74d27c3c81fb
  PNPT1:
    fold: 2
    target: PNPT1
    perturbed: ENSG00000138035
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PNPT1.rnk
        sha256: e482637c8ba601bed4e7f2dc57623fb095966cc83a0091d896101155985664af
  PPIG:
    fold: 2
    target: PPIG
    perturbed: ENSG00000138398
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PPIG.rnk
        sha256: 9a8c9f6708952d2e078edfd9789495fd6a0a506ba7a6c9b7b2e9dc12479633aa
  PPIL4:
    fold: 4
    target: PPIL4
    perturbed: ENSG00000131013
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PPIL4.rnk
        sha256: add1c92d0317db22473d4e15fc471ea1d7c2b4a4a5e215faf9848d09ce94c99f
  PRPF6:
    fold: 3
    target: PRPF6
    perturbed: ENSG00000101161
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PRPF6.rnk
        sha256: 3104f090a25aee8acd5de1dcb7fb1f83071dadd386e553f6c1415ce01acbf345
  PRPF8:
    fold: 1
    target: PRPF8
    perturbed: ENSG00000174231
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PRPF8.rnk
        sha256: 290d017fe385e30f7b48b8a010e8999becc36570800d2ea73eaaa1cc460c3c0b
  PSIP1:
    fold: 3
    target: PSIP1
    perturbed: ENSG00000164985
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PSIP1.rnk
        sha256: 7934c18bb0a65d91c84b00153a0a558e0a70cea1a4248f97fb89b3fd5a1015a5
  PTBP1:
    fold: 3
    target: PTBP1
    perturbed: ENSG00000011304
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PTBP1.rnk
        sha256: 1ed7215aa984d4a05b2a28e50f861dc0f56b69cbe8107cba3f7cddefae72d16a
  PUF60:
    fold: 2
    target: PUF60
    perturbed: ENSG00000179950
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PUF60.rnk
        sha256: 6bf069d245db2c36bef2f39eb3b9a194b7892205128dc450b614ea2088e35f51
  PUM1:
    fold: 3
    target: PUM1
    perturbed: ENSG00000134644
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PUM1.rnk
        sha256: 75b041f2f2d9cb2a0ad0bafb810a5cf484a26742d47576b81d8aa559bf11ee64
  PUM2:
    fold: 3
    target: PUM2
    perturbed: ENSG00000055917
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PUM2.rnk
        sha256: b50f6cb5d8c7f85ab2dac2d47d6b8e29b83444b7b557545619301d9ccb0c4b0b
  PUS1:
    fold: 3
    target: PUS1
    perturbed: ENSG00000177192
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/PUS1.rnk
        sha256: de66007e04befb93bf4352ff41b38552a1aa5101a596d6121e59fa1ea56b20b9
  QKI:
    fold: 1
    target: QKI
    perturbed: ENSG00000112531
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/QKI.rnk
        sha256: 617c6084d7d6e8935f2b459aac1fce89151ec2ece9fa4a2ff1c0e480b66add73
  RAVER1:
    fold: 4
    target: RAVER1
    perturbed: ENSG00000161847
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RAVER1.rnk
        sha256: 1d22da231f9dae0a6166e2ed5d434c9c4d448ea80bf3672ab8af5a189334f33a
  RBFOX2:
    fold: 0
    target: RBFOX2
    perturbed: ENSG00000100320
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBFOX2.rnk
        sha256: b54c3d57cc5e6ec09be57d349cfb8431f75f8feadbe49fefb333596dd2b6082f
  RBM15:
    fold: 2
    target: RBM15
    perturbed: ENSG00000162775
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBM15.rnk
        sha256: 4f083c15b37f553ab57d7decd1c5b933fb270077cbde94f4b2063da6484a55f0
  RBM17:
    fold: 3
    target: RBM17
    perturbed: ENSG00000134453
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBM17.rnk
        sha256: b9abd9a5c5559e21fa4f83fabb5edb6a1855bb706277cb9e2a9e377b9ee05962
  RBM22:
    fold: 0
    target: RBM22
    perturbed: ENSG00000086589
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBM22.rnk
        sha256: 85ca9d416b98934e776d17cf1715c5ddfee05b9e8fc4fe5741a38f8a76ef7ad6
  RBM25:
    fold: 1
    target: RBM25
    perturbed: ENSG00000119707
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBM25.rnk
        sha256: fb77627db044774699d0349b3d03a826990f967cc5a953205f363ed0f62b0af1
  RBM34:
    fold: 1
    target: RBM34
    perturbed: ENSG00000188739
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBM34.rnk
        sha256: cfdcc9b7f1f95c9495840e2a16827584353cedbfb7897e09600fb05b21898a4b
  RBM39:
    fold: 0
    target: RBM39
    perturbed: ENSG00000131051
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RBM39.rnk
        sha256: ae8f48d4a71ffaeaf392e0e654331e900020d2b1219d685acf4df73d5ed1f2e5
  RCC2:
    fold: 2
    target: RCC2
    perturbed: ENSG00000179051
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RCC2.rnk
        sha256: 2844548bf51671c4ce085140770ae145ecc030e64a284c4a79717d8cec99fd77
  RECQL:
    fold: 3
    target: RECQL
    perturbed: ENSG00000004700
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RECQL.rnk
        sha256: f624093c84a6e5881687ff1b83750d53a195ef43e0e4fdd4311fc29f5e215bc2
  RPS10:
    fold: 0
    target: RPS10
    perturbed: ENSG00000124614
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RPS10.rnk
        sha256: 0d6b23b5f9f66887c8dd02b2c372ae373b44412fccb248b038c46c9f8868a1bc
  RPS19:
    fold: 0
    target: RPS19
    perturbed: ENSG00000105372
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RPS19.rnk
        sha256: b3ba7ceb14cda6081ac3912c38b59483ca4f81dccfcca9d5999150a7df2c9c5f
  RPS3A:
    fold: 4
    target: RPS3A
    perturbed: ENSG00000145425
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RPS3A.rnk
        sha256: febd6d3e002e7fd7ef8347c55948ef64269e8d9493dd610310746864b7244d65
  RRP9:
    fold: 2
    target: RRP9
    perturbed: ENSG00000114767
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RRP9.rnk
        sha256: a67c3af2423e94fb0bcb118298509366c0b31dd107cbbdb21f7aad43c8529b2a
  RTF1:
    fold: 0
    target: RTF1
    perturbed: ENSG00000137815
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/RTF1.rnk
        sha256: 4386a8778db305525e5b194676dab4d5d03d7135f7584642d8c00b1020de53d7
  SAFB2:
    fold: 1
    target: SAFB2
    perturbed: ENSG00000130254
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SAFB2.rnk
        sha256: ff19130de70cc5a38a591582e628c9e493d373f84a28ace0078ec425e4ea0270
  SART3:
    fold: 2
    target: SART3
    perturbed: ENSG00000075856
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SART3.rnk
        sha256: 6a70bcbb6ec9cada900fba40aabcf8881cd6f8b1748332aecfadaa8434ac5970
  SBDS:
    fold: 4
    target: SBDS
    perturbed: ENSG00000126524
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SBDS.rnk
        sha256: 9f422d4d937854bcbe42cb436c76cac49ff91d5d91802e63adb6b1a8d0de6cb7
  SERBP1:
    fold: 0
    target: SERBP1
    perturbed: ENSG00000142864
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SERBP1.rnk
        sha256: 656c6f7d0e5ae52f793a26715ec148f5f86571b76e1a72f705eb35067e923dbc
  SF1:
    fold: 4
    target: SF1
    perturbed: ENSG00000168066
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SF1.rnk
        sha256: c6bcf2d7f39566f0d4eeeab482c272afb60383087ae7ddf53e31eb6d7c04e7f0
  SF3A3:
    fold: 0
    target: SF3A3
    perturbed: ENSG00000183431
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SF3A3.rnk
        sha256: 51c968d4f9c4eebeeb139795f61cb3c33f86eae761701caea6098ff6160bcdab
  SF3B1:
    fold: 3
    target: SF3B1
    perturbed: ENSG00000115524
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SF3B1.rnk
        sha256: 0416f95c6d76fb50905f455e8c2dfbddde5cdeb7567e167d0f9d73494afb6f1c
  SF3B4:
    fold: 0
    target: SF3B4
    perturbed: ENSG00000143368
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SF3B4.rnk
        sha256: 358e6e8c76955c56adc519a2df982ec575006ca2b469ef35bbfd12f8d58d5468
  SFPQ:
    fold: 2
    target: SFPQ
    perturbed: ENSG00000116560
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SFPQ.rnk
        sha256: 6c7f7903527c0e82691acdc1b0447ac34858291f04d229f410b462e39641d2ab
  SLBP:
    fold: 3
    target: SLBP
    perturbed: ENSG00000163950
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SLBP.rnk
        sha256: f30e5e7af652970705c843fc97b09956b40070a0b1cd830895e31d40f03f1c88
  SLTM:
    fold: 3
    target: SLTM
    perturbed: ENSG00000137776
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SLTM.rnk
        sha256: 8a2d3d7e8674e8e42754f53b0c63b34d13301a1daa5adca5cdd77ce33b23fe25
  SMN1:
    fold: 4
    target: SMN1
    perturbed: ENSG00000172062
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SMN1.rnk
        sha256: 2e0455ca8c00bcb6cd2cf8e91c05a6177e9957c8672e9c8d877d076b3330b0fc
  SMNDC1:
    fold: 3
    target: SMNDC1
    perturbed: ENSG00000119953
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SMNDC1.rnk
        sha256: 10fca47bf75ff36cd1b936e72664e6954e2b48c118d543fb9f0e89cc4ec306b2
  SND1:
    fold: 4
    target: SND1
    perturbed: ENSG00000197157
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SND1.rnk
        sha256: b6884a416a9b16ae14a3c7fcb15a137df5961e71a42714b687744d7daa27c2fe
  SNRNP200:
    fold: 4
    target: SNRNP200
    perturbed: ENSG00000144028
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SNRNP200.rnk
        sha256: 255cbac5e8947f09813ad9904b822bac4207924a53d01165445e921b924b7724
  SRFBP1:
    fold: 1
    target: SRFBP1
    perturbed: ENSG00000151304
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SRFBP1.rnk
        sha256: b928a03f428cb8f09811444de317134f674c998f5878fb0302ed6db7b940dbff
  SRP68:
    fold: 4
    target: SRP68
    perturbed: ENSG00000167881
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SRP68.rnk
        sha256: b1d2fee9f174e3ff5e48cea6cfc3ea5b63bf4735a486dbf86b60a38c1ed23e4d
  SRSF1:
    fold: 2
    target: SRSF1
    perturbed: ENSG00000136450
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SRSF1.rnk
        sha256: 8d44d6fd65a09b31c0e93dee74a8a001802b366caa7c8d038de6bc26d3ec7ef8
  SRSF5:
    fold: 0
    target: SRSF5
    perturbed: ENSG00000100650
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SRSF5.rnk
        sha256: 63bd168f5d587531d51ce1f314ae95fec6a42871e4f4a412bc5c4b19f3e2f1ba
  SSB:
    fold: 2
    target: SSB
    perturbed: ENSG00000138385
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SSB.rnk
        sha256: 5e22acf68ed481527c336ddb4d6f004cfa16835f729ab6091185599b1ef9e539
  SSRP1:
    fold: 2
    target: SSRP1
    perturbed: ENSG00000149136
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SSRP1.rnk
        sha256: 9c147442345817d43061934f48e4ce00c59630045be7b19138aa35d0ab1be3e8
  STAU1:
    fold: 2
    target: STAU1
    perturbed: ENSG00000124214
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/STAU1.rnk
        sha256: 4eaa2e941923a6fd77f0a480ca831f3b51406e07bad840dcabcb72b50ac699fd
  STIP1:
    fold: 0
    target: STIP1
    perturbed: ENSG00000168439
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/STIP1.rnk
        sha256: 130f9700167bb3c48e106ff11cb6ffde5b84a2809ce3d4e36fb7f062e0338b14
  SUB1:
    fold: 1
    target: SUB1
    perturbed: ENSG00000113387
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SUB1.rnk
        sha256: 2e8ce6f123aecdaf69a620f0381eb9979de7504ad2efe6f2e6df6ddd2a86a280
  SUCLG1:
    fold: 3
    target: SUCLG1
    perturbed: ENSG00000163541
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SUCLG1.rnk
        sha256: 9f34ab422526f8b6d27b6e04ddca8e8c83292f24633492fc4516f23dabe90aee
  SUGP2:
    fold: 1
    target: SUGP2
    perturbed: ENSG00000064607
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SUGP2.rnk
        sha256: c79f1ae96d725c230c17fa2f746c88998d6663f51664878f9b0d7792afe58ae3
  SUPT6H:
    fold: 3
    target: SUPT6H
    perturbed: ENSG00000109111
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SUPT6H.rnk
        sha256: 81ad7472985134062b83476ca7306b05feb9b4e64da51ead4f99c3aa5a7cc3ad
  SUPV3L1:
    fold: 1
    target: SUPV3L1
    perturbed: ENSG00000156502
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/SUPV3L1.rnk
        sha256: 3127b3c600e181a535cdd7c091b215fe29028e651ddc19006aa22c6cef0f4bb0
  TAF15:
    fold: 2
    target: TAF15
    perturbed: ENSG00000172660
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TAF15.rnk
        sha256: 97e377ddf1962649d92c8a0e91677feca1c078a206d5ef6a9860027bc5947295
  TARDBP:
    fold: 2
    target: TARDBP
    perturbed: ENSG00000120948
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TARDBP.rnk
        sha256: 2c92db2e465ff22f4491382f12b73bd001de2ac02ab669d27d731b05ae9a6dd0
  TBRG4:
    fold: 3
    target: TBRG4
    perturbed: ENSG00000136270
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TBRG4.rnk
        sha256: f48595992895c1540ff29c5d03f41b6e153ce3706916539036ac7be098f577b7
  TFIP11:
    fold: 1
    target: TFIP11
    perturbed: ENSG00000100109
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TFIP11.rnk
        sha256: f97d4f975e610065c3b31adaf9931d5199889b6428ba880e28e1bc77477a07f7
  TIA1:
    fold: 0
    target: TIA1
    perturbed: ENSG00000116001
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TIA1.rnk
        sha256: 71c7f68ff1d7599aa511d923ea186c18286ba90fc88c6b853b29421c9e1b5675
  TIAL1:
    fold: 2
    target: TIAL1
    perturbed: ENSG00000151923
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TIAL1.rnk
        sha256: f1369ca4e9d3a157a2d37547b8735c033f467f6ce9ba79d4f365ac058dfd8069
  TRA2A:
    fold: 0
    target: TRA2A
    perturbed: ENSG00000164548
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TRA2A.rnk
        sha256: deb1be41a7aece79cccdddbee5739962111fffc5c52877883997b2cdcd03d727
  TRIM56:
    fold: 0
    target: TRIM56
    perturbed: ENSG00000169871
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TRIM56.rnk
        sha256: af2e9cdd907f85a807a13360fba1b6b177b7da7d675e69433fc0872f77864efd
  TROVE2:
    fold: 1
    target: TROVE2
    perturbed: ENSG00000116747
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TROVE2.rnk
        sha256: c6b3d2368e574bca72f73e318c3320004046943b8a4b4dcf1c29ab853fe60a45
  TUFM:
    fold: 0
    target: TUFM
    perturbed: ENSG00000178952
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/TUFM.rnk
        sha256: 7482d82aafda9b3385afc149506d39a52aa9dfda7737350617830a0348cb5397
  U2AF1:
    fold: 0
    target: U2AF1
    perturbed: ENSG00000160201
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/U2AF1.rnk
        sha256: 135dc574acc4d0101bd11cface7ebd6b93c70bb239b87951eca902b361cd355f
  U2AF2:
    fold: 4
    target: U2AF2
    perturbed: ENSG00000063244
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/U2AF2.rnk
        sha256: 02700792f4bb144d06defeca9eb7fed4ede7ef15452dcc0ea4ecc0a265f7f10a
  UBE2L3:
    fold: 4
    target: UBE2L3
    perturbed: ENSG00000185651
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/UBE2L3.rnk
        sha256: 31adc2c095eacb267413ac56aa20c941c2af44caec1299e47029e41a83922d90
  UCHL5:
    fold: 4
    target: UCHL5
    perturbed: ENSG00000116750
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/UCHL5.rnk
        sha256: 62b9d186eb76aef62a10578ad78603c9ea4339c339590e471d2e58cc6eb5e122
  UPF1:
    fold: 1
    target: UPF1
    perturbed: ENSG00000005007
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/UPF1.rnk
        sha256: df845da60b3acca4fa2947e77516f7ff1fbbdca071bbc1d00eb3f2f98c433e16
  UPF2:
    fold: 1
    target: UPF2
    perturbed: ENSG00000151461
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/UPF2.rnk
        sha256: 3ca9f704f6e83ca763c7f5559350545d23d3be1346fdcf0b7e048b4b4d3621e3
  UTP18:
    fold: 3
    target: UTP18
    perturbed: ENSG00000011260
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/UTP18.rnk
        sha256: 379ce9e1459926adedbcc66831425049219af2312632d9e840b24a0148601aa2
  UTP3:
    fold: 2
    target: UTP3
    perturbed: ENSG00000132467
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/UTP3.rnk
        sha256: 33a4c4b5b64c093553882f6a36febbd9d58f534afa97c1ddd71376a5b0a96bf5
  XPO5:
    fold: 2
    target: XPO5
    perturbed: ENSG00000124571
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/XPO5.rnk
        sha256: 51df0497b7f4e982c6ab00a23fbb7def054ed26d22c854c3e75d9d38568bed1c
  XRCC5:
    fold: 3
    target: XRCC5
    perturbed: ENSG00000079246
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/XRCC5.rnk
        sha256: edd0a37f2c82d9659419d0b18cf85caba80238384878f251094f54fc83795a45
  XRCC6:
    fold: 4
    target: XRCC6
    perturbed: ENSG00000196419
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/XRCC6.rnk
        sha256: 07d9f946dd3cd10ba4c5c0c2372328f19b4eb01443d6127e710591eb47e14c9c
  XRN2:
    fold: 0
    target: XRN2
    perturbed: ENSG00000088930
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/XRN2.rnk
        sha256: 8752eb1d922562fad24c637f663dcea08140ec3889881793bd930963f579ef69
  YBX3:
    fold: 4
    target: YBX3
    perturbed: ENSG00000060138
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/YBX3.rnk
        sha256: e8ceda00e30fba4ec1118a3b5061276cce25b56cf4f4ae7c40102811406b24d8
  ZC3H8:
    fold: 3
    target: ZC3H8
    perturbed: ENSG00000144161
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ZC3H8.rnk
        sha256: 950510a7f4d22f7ac1a3e6dc4612defe1ad2c9a7afc0e5081fe5ac9605bb7baa
  ZRANB2:
    fold: 4
    target: ZRANB2
    perturbed: ENSG00000132485
    files:
      ranking:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/12a148f9b0a711192a2b82a948fa1c692897594b/data/prerank_DESeq2/ZRANB2.rnk
        sha256: 685517346604aae8fdfead63f06adc13185775079137a03fed7138390805f780
