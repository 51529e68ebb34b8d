# Log fold changes, one ranking for each GEO series. `target`, `direction` and `related` are
# model-labelled, from the drug's mechanism. One further drug was dropped after its ranks were seen,
# because it is not a cell-cycle CDK inhibitor. In GSE15392, GSE28645, GSE35428, GSE43998 and
# GSE64536 the target ranks in the lower half, and the signs of these files were not checked against
# GEO. docs/data.md gives the rules for `half` and `fold`.
format: 1
title: Rankings of genes after 25 drug treatments with a known pathway (model-labelled)
credit: The authors of the GEO studies; prepared for GSEA-InContext (Powers et al. 2018).
terms: Public GEO data; the repository that holds these copies is under the MIT licence.
sets: hallmark_2026
defaults: {recipe: ranking, ids: symbol, species: human}
datasets:
  GSE11352:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: tuning
    fold: 0
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: &related_estrogen
      [HALLMARK_ESTROGEN_RESPONSE_LATE, HALLMARK_MTORC1_SIGNALING, HALLMARK_E2F_TARGETS,
       HALLMARK_G2M_CHECKPOINT, HALLMARK_MITOTIC_SPINDLE, HALLMARK_MYC_TARGETS_V1,
       HALLMARK_MYC_TARGETS_V2, ESR1, ESR2, PGR, MYC, E2F1]
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE11352_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 2fb25a3bf132bc9f2b66bc669859a2da679e971aa939cfbc27274a49a0d25555
  GSE11506:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: tuning
    fold: 0
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE11506_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 59632747270472ed7921708569f5d88893c21e010b1b17d3207e590e4df1b4b4
  GSE11791:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: tuning
    fold: 3
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE11791_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: f4bb830190a11b4defc1a36e8473077790de6a71af5f735964114d108c0e577d
  GSE14986:  # fulvestrant, estrogen receptor antagonist
    stimulus: estrogen
    half: tuning
    fold: 3
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: down
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE14986_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: a18bd0863616fd648357492ba9b758d2417ca254f894ba2de552dea782d8a5c8
  GSE15392:  # R547, CDK inhibitor
    stimulus: CDK inhibition
    half: test
    fold: 4
    target: HALLMARK_E2F_TARGETS
    direction: down
    related: &related_CDK_inhibition
      [HALLMARK_G2M_CHECKPOINT, HALLMARK_MITOTIC_SPINDLE, HALLMARK_MYC_TARGETS_V1,
       HALLMARK_MYC_TARGETS_V2, HALLMARK_DNA_REPAIR, E2F1, E2F2, E2F3, E2F4]
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE15392_DEG_Expt1_Control_vs_Group2_gene.rnk
        sha256: 52b3f604f756c5a22dab536bff58524942ed4128c6a91762f4ed27ef32150320
  GSE15395:  # R547, CDK inhibitor
    stimulus: CDK inhibition
    half: tuning
    fold: 0
    target: HALLMARK_E2F_TARGETS
    direction: down
    related: *related_CDK_inhibition
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE15395_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 65afca004c69022720e36f2553476028c2cb2b8be8e3271994310291bd27d093
  GSE16683:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: test
    fold: 0
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE16683_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 26dec1c3247928705c4db4abf369a70a6cf2a0c08b35e60c3a0c7d5374647031
  GSE18571:  # rapamycin, mTOR inhibitor
    stimulus: mTOR inhibition
    half: tuning
    fold: 2
    target: HALLMARK_MTORC1_SIGNALING
    direction: down
    related: &related_mTOR_inhibition
      [HALLMARK_PI3K_AKT_MTOR_SIGNALING, HALLMARK_GLYCOLYSIS, HALLMARK_CHOLESTEROL_HOMEOSTASIS,
       HALLMARK_UNFOLDED_PROTEIN_RESPONSE, HALLMARK_E2F_TARGETS, HALLMARK_G2M_CHECKPOINT,
       HALLMARK_MITOTIC_SPINDLE, HALLMARK_MYC_TARGETS_V1, HALLMARK_MYC_TARGETS_V2, MYC, SREBF1,
       SREBF2]
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE18571_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 6e27e50a5fb5957fafedbcd9e31ac4463e4d161e27037fd6da602ac0398b2c80
  GSE22606:  # R1881, androgen receptor agonist
    stimulus: androgen
    half: test
    fold: 3
    target: HALLMARK_ANDROGEN_RESPONSE
    direction: up
    related: &related_androgen
      [HALLMARK_CHOLESTEROL_HOMEOSTASIS, HALLMARK_FATTY_ACID_METABOLISM, HALLMARK_MTORC1_SIGNALING,
       HALLMARK_E2F_TARGETS, HALLMARK_G2M_CHECKPOINT, AR, NR3C1, PGR]
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE22606_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: a01a4419965a58f52ffb830d6d939b82651fa69a35cbe58e93f84fc94ffec93c
  GSE23610:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: tuning
    fold: 2
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE23610_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: f3872d4fbb04b34a625fe51d3df217d51e0c38532290acead2fc0977bb281d31
  GSE28645:  # tamoxifen, estrogen receptor antagonist
    stimulus: estrogen
    half: test
    fold: 3
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: down
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE28645_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 901d1541cea6cf9a80df6b6c602e085af8526873c262f943af2d815696009ece
  GSE29868:  # atorvastatin, HMGCR inhibitor
    stimulus: HMGCR inhibition
    half: test
    fold: 1
    target: HALLMARK_CHOLESTEROL_HOMEOSTASIS
    direction: up
    related: &related_HMGCR_inhibition
      [HALLMARK_MTORC1_SIGNALING, HALLMARK_FATTY_ACID_METABOLISM, SREBF1, SREBF2]
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE29868_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 227412a1a00f46f7efabeae62843f7386b533ac377ba0cc78b948e73257cc99e
  GSE29881:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: test
    fold: 1
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE29881_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: cb89266b710e640935cabb9a71587321b537fba209709c8ff5d3b831acc24630
  GSE35428:  # 4-hydroxytamoxifen, estrogen receptor antagonist
    stimulus: estrogen
    half: test
    fold: 4
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: down
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE35428_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: a0fa9a1b626ebc862afa823f72ff2ae36bd512782d501203d0b458e838b91bb4
  GSE39354:  # DHT, androgen receptor agonist
    stimulus: androgen
    half: test
    fold: 0
    target: HALLMARK_ANDROGEN_RESPONSE
    direction: up
    related: *related_androgen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE39354_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: f7c34f91c2a178b285cfa9e2e16427fea52fb53ee40bfbfd5249215687600d12
  GSE40512:  # PD0332991, CDK inhibitor
    stimulus: CDK inhibition
    half: tuning
    fold: 3
    target: HALLMARK_E2F_TARGETS
    direction: down
    related: *related_CDK_inhibition
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE40512_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: e8441865622f6318f6f3484db16c6233b9be800756a63cea188ffa71c5c3af92
  GSE43998:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: test
    fold: 1
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE43998_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 8f37864ac1665f843950f07a78aeb8bb7ada71e2dab94e91d76d5c49fd776584
  GSE44905:  # DHT, androgen receptor agonist
    stimulus: androgen
    half: tuning
    fold: 2
    target: HALLMARK_ANDROGEN_RESPONSE
    direction: up
    related: *related_androgen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE44905_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: bcb00a62e3cbf9e3f45bad0ebe6d446bd4f900d78a468541f5e46cfb66a25b69
  GSE46924:  # E2, estrogen receptor agonist
    stimulus: estrogen
    half: test
    fold: 2
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE46924_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: eeb1d0fdb86734d35f9a8714b9376eb3e1fe5a28c5df0eccf207884bea3c4470
  GSE51524:  # DHT, androgen receptor agonist
    stimulus: androgen
    half: tuning
    fold: 1
    target: HALLMARK_ANDROGEN_RESPONSE
    direction: up
    related: *related_androgen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE51524_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: fe70e2a4b31cdb275276ada91ee80a079f49354381f2b27415a49e829f5627ae
  GSE60722:  # bicalutamide, androgen receptor antagonist
    stimulus: androgen
    half: tuning
    fold: 4
    target: HALLMARK_ANDROGEN_RESPONSE
    direction: down
    related: *related_androgen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE60722_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: a205f6fc03da5bef31a715e2006c18c2fefdbfa91fbb4a47ab7bcc06a46dfcfc
  GSE64536:  # tamoxifen, estrogen receptor antagonist
    stimulus: estrogen
    half: test
    fold: 2
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: down
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE64536_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 0cf5a755c7f6d2103afa86ae8dbb4924425cd73791abd3ee34e897659eea0f85
  GSE71347:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: tuning
    fold: 1
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE71347_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 4256e9bdca8fecd8f963a1bf5ab0d968a4acd5db790716a26efabc0b2dad9b8a
  GSE79761:  # estradiol, estrogen receptor agonist
    stimulus: estrogen
    half: test
    fold: 4
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE79761_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: 1823107fd17b6d693a5864d05c53544bcfdc806a5a2ecd2e7f49f80ad2c3e623
  GSE8597:  # E2, estrogen receptor agonist
    stimulus: estrogen
    half: tuning
    fold: 4
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    files:
      ranking:
        url: https://raw.githubusercontent.com/CostelloLab/GSEA-InContext/6975c8928ebee02eeb779eec200888faef14af17/data/rnk_lists/GSE8597_DEG_Expt1_Control_vs_Group1_gene.rnk
        sha256: af93364d325b88021973c52f679ec804e71a2050c986226ba8e6a71a6178654d
