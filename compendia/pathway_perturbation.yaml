# Each dataset is one contrast. Its `target`, `direction` and `related` sets are model-labelled,
# from the biology of the stimulus. `related` names sets of both default collections. The
# dexamethasone target, NR3C1, was chosen second, after the glucocorticoid receptor pathway of
# WikiPathways ranked 26th to 197th. The four TGF-beta studies were batch-corrected together.
# docs/data.md gives the rules for `half` and `fold`.
format: 1
title: 27 contrasts of 15 studies that stimulate or inhibit a known pathway (model-labelled)
credit: >-
  The authors of each study, including Himes et al. 2014 (airway) and Fletcher et al. 2013; copies
  from Boulant-IL22-INFL, rnaseq.lf.hypoxia.molidustat, dc-bioc-limma, RNAseqQC, Fletcher2013a,
  singscore, iDEP, Dex-Benchmark and bioconnector.
terms: >-
  The dexamethasone studies are in repositories under CC-BY-NC-SA-4.0 (non-commercial). Those of t84
  and GSE71176 state no licence. The others are under MIT (fibroblast), CC-BY-4.0 (stem), Apache-2.0
  (GSE89888), GPL-2 or later (fletcher) and GPL-3 (tgfb).
sets: hallmark_2026
defaults: {recipe: count_contrast, filter: auto, ids: symbol, species: human}
datasets:
  t84_IFN-lambda_3h:
    study: t84
    stimulus: interferon lambda
    half: tuning
    fold: 0
    target: HALLMARK_INTERFERON_ALPHA_RESPONSE
    direction: up
    related: &related_interferon_lambda
      [HALLMARK_INTERFERON_GAMMA_RESPONSE, HALLMARK_IL6_JAK_STAT3_SIGNALING,
       HALLMARK_INFLAMMATORY_RESPONSE, STAT1, STAT2, IRF1, IRF3, IRF7, IRF9]
    options:
      case: [IFNL.3h.Rep.1, IFNL.3h.Rep.2, IFNL.3h.Rep.3]
      control: [Mock.3h.Rep.1, Mock.3h.Rep.2, Mock.3h.Rep.3]
    files: &t84
      expression:
        url: https://raw.githubusercontent.com/ashwini-kr-sharma/Boulant-IL22-INFL/882ec784d02a61ab6a8a801cba7eac8af7fefc94/data/T84_IL22_INFL_filtered_counts.csv
        sha256: 4cfaeef8b752cb8ad21b7a15cd54a041834e4527a6d11d4ed5981e907303d8a5
  t84_IL-22_3h:
    study: t84
    stimulus: IL-22
    half: tuning
    fold: 0
    target: HALLMARK_IL6_JAK_STAT3_SIGNALING
    direction: up
    related: &related_IL-22
      [HALLMARK_INTERFERON_ALPHA_RESPONSE, HALLMARK_INTERFERON_GAMMA_RESPONSE,
       HALLMARK_INFLAMMATORY_RESPONSE, HALLMARK_TNFA_SIGNALING_VIA_NFKB,
       HALLMARK_IL2_STAT5_SIGNALING, STAT3, STAT1]
    options:
      case: [IL22.3h.Rep.1, IL22.3h.Rep.2, IL22.3h.Rep.3]
      control: [Mock.3h.Rep.1, Mock.3h.Rep.2, Mock.3h.Rep.3]
    files: *t84
  t84_IFN-lambda_6h:
    study: t84
    stimulus: interferon lambda
    half: tuning
    fold: 0
    target: HALLMARK_INTERFERON_ALPHA_RESPONSE
    direction: up
    related: *related_interferon_lambda
    options:
      case: [IFNL.6h.Rep.1, IFNL.6h.Rep.2, IFNL.6h.Rep.3]
      control: [Mock.6h.Rep.1, Mock.6h.Rep.2, Mock.6h.Rep.3]
    files: *t84
  t84_IL-22_6h:
    study: t84
    stimulus: IL-22
    half: tuning
    fold: 0
    target: HALLMARK_IL6_JAK_STAT3_SIGNALING
    direction: up
    related: *related_IL-22
    options:
      case: [IL22.6h.Rep.1, IL22.6h.Rep.2, IL22.6h.Rep.3]
      control: [Mock.6h.Rep.1, Mock.6h.Rep.2, Mock.6h.Rep.3]
    files: *t84
  t84_IFN-lambda_12h:
    study: t84
    stimulus: interferon lambda
    half: tuning
    fold: 0
    target: HALLMARK_INTERFERON_ALPHA_RESPONSE
    direction: up
    related: *related_interferon_lambda
    options:
      case: [IFNL.12h.Rep.1, IFNL.12h.Rep.2, IFNL.12h.Rep.3]
      control: [Mock.12h.Rep.1, Mock.12h.Rep.2, Mock.12h.Rep.3]
    files: *t84
  t84_IL-22_12h:
    study: t84
    stimulus: IL-22
    half: tuning
    fold: 0
    target: HALLMARK_IL6_JAK_STAT3_SIGNALING
    direction: up
    related: *related_IL-22
    options:
      case: [IL22.12h.Rep.1, IL22.12h.Rep.2, IL22.12h.Rep.3]
      control: [Mock.12h.Rep.1, Mock.12h.Rep.2, Mock.12h.Rep.3]
    files: *t84
  t84_IFN-lambda_24h:
    study: t84
    stimulus: interferon lambda
    half: tuning
    fold: 0
    target: HALLMARK_INTERFERON_ALPHA_RESPONSE
    direction: up
    related: *related_interferon_lambda
    options:
      case: [IFNL.24h.Rep.1, IFNL.24h.Rep.2, IFNL.24h.Rep.3]
      control: [Mock.24h.Rep.1, Mock.24h.Rep.2, Mock.24h.Rep.3]
    files: *t84
  t84_IL-22_24h:
    study: t84
    stimulus: IL-22
    half: tuning
    fold: 0
    target: HALLMARK_IL6_JAK_STAT3_SIGNALING
    direction: up
    related: *related_IL-22
    options:
      case: [IL22.24h.Rep.1, IL22.24h.Rep.2, IL22.24h.Rep.3]
      control: [Mock.24h.Rep.1, Mock.24h.Rep.2, Mock.24h.Rep.3]
    files: *t84
  fibroblast_hypoxia:
    study: fibroblast
    stimulus: hypoxia
    half: tuning
    fold: 2
    ids: entrez
    target: HALLMARK_HYPOXIA
    direction: up
    related: &related_hypoxia
      [HALLMARK_GLYCOLYSIS, HALLMARK_MTORC1_SIGNALING, HALLMARK_OXIDATIVE_PHOSPHORYLATION,
       HALLMARK_ANGIOGENESIS, HIF1A, EPAS1, ARNT]
    options:
      case: [S03, S07, S11, S15]
      control: [S01, S05, S09, S13]
      blocks: [1, 2, 3, 4, 1, 2, 3, 4]
    files: &fibroblast_hypoxia
      expression:
        url: https://raw.githubusercontent.com/oldhamlab/rnaseq.lf.hypoxia.molidustat/1b6563bac8ba50019e90f7e6c6ed7d2f49a90ea5/data/lf_hyp_bay_rnaseq.rda
        sha256: 4088ad11271e5a6def001018b8911fec8e0d7868462a1f390b86f9a146e4901f
  fibroblast_molidustat:
    study: fibroblast
    stimulus: hypoxia
    half: tuning
    fold: 2
    ids: entrez
    target: HALLMARK_HYPOXIA
    direction: up
    related: *related_hypoxia
    options:
      case: [S02, S06, S10, S14]
      control: [S01, S05, S09, S13]
      blocks: [1, 2, 3, 4, 1, 2, 3, 4]
    files: *fibroblast_hypoxia
  stem_ox01:
    study: stem
    stimulus: hypoxia
    half: test
    fold: 4
    target: HALLMARK_HYPOXIA
    direction: up
    related: *related_hypoxia
    recipe: array_contrast
    options:
      case: [ox01_r1, ox01_r2]
      control: [ox21_r1, ox21_r2]
      id_column: GeneName
    files: &stem_hypoxia
      expression:
        url: https://raw.githubusercontent.com/jdblischak/dc-bioc-limma/2148057ac7fe0f38a186969f2de3f0d4fc847350/data/stem-eset.rds
        sha256: 577c2d75c68371f913c65fd9a620129dd4500f10144c135a26f799f0c0c4edec
  stem_ox05:
    study: stem
    stimulus: hypoxia
    half: test
    fold: 4
    target: HALLMARK_HYPOXIA
    direction: up
    related: *related_hypoxia
    recipe: array_contrast
    options:
      case: [ox05_r1, ox05_r2]
      control: [ox21_r1, ox21_r2]
      id_column: GeneName
    files: *stem_hypoxia
  GSE89888_estradiol:
    study: GSE89888
    stimulus: estrogen
    half: tuning
    fold: 1
    ids: ensembl
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: &related_estrogen
      [HALLMARK_ESTROGEN_RESPONSE_LATE, HALLMARK_MTORC1_SIGNALING, HALLMARK_E2F_TARGETS,
       HALLMARK_G2M_CHECKPOINT, HALLMARK_MITOTIC_SPINDLE, HALLMARK_MYC_TARGETS_V1,
       HALLMARK_MYC_TARGETS_V2, ESR1, ESR2, PGR, MYC, E2F1]
    options:
      case: [E2_WT_rep1, E2_WT_rep2, E2_WT_rep3, E2_WT_rep4]
      control: [veh_WT_rep1, veh_WT_rep2, veh_WT_rep3, veh_WT_rep4]
    files: &t47d
      expression:
        url: https://raw.githubusercontent.com/frederikziebell/RNAseqQC/d38839a48418815bca899a6bb76f8a49f9c7789d/data/T47D.rda
        sha256: e1ed59c79724f0cb10313715997fcdc47e35271f9c20cc525e996ef66d09d817
  GSE89888_ESR1_Y537S:
    study: GSE89888
    stimulus: estrogen
    half: tuning
    fold: 1
    ids: ensembl
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    options:
      case: [veh_Y537S_rep1, veh_Y537S_rep2, veh_Y537S_rep3, veh_Y537S_rep4]
      control: [veh_WT_rep1, veh_WT_rep2, veh_WT_rep3, veh_WT_rep4]
    files: *t47d
  GSE89888_ESR1_D538G:
    study: GSE89888
    stimulus: estrogen
    half: tuning
    fold: 1
    ids: ensembl
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: up
    related: *related_estrogen
    options:
      case: [veh_D538G_rep1, veh_D538G_rep2, veh_D538G_rep4, veh_D538G_rep3]
      control: [veh_WT_rep1, veh_WT_rep2, veh_WT_rep3, veh_WT_rep4]
    files: *t47d
  fletcher_siESR1:
    study: fletcher_si
    stimulus: estrogen
    half: test
    fold: 3
    ids: entrez
    target: HALLMARK_ESTROGEN_RESPONSE_EARLY
    direction: down
    related: *related_estrogen
    perturbed: 2099
    recipe: array_contrast
    options:
      case: [siESR1_1_MCF7, siESR1_2_MCF7, siESR1_3_MCF7]
      control: [siLuc1_1_MCF7, siLuc1_2_MCF7, siLuc1_3_MCF7]
      id_column: ENTREZ
    files:
      expression:
        url: https://raw.githubusercontent.com/bioc/Fletcher2013a/3f2f39bc1d636f8c2044272138a23d4f732cb123/data/siESR1.rda
        sha256: 069306e3ee18cd1c896f94dbb5971de855a5942868fc818edc8fdc5d1f3096bb
  tgfb_D:
    study: tgfb_D
    stimulus: TGF-beta
    half: test
    fold: 1
    ids: entrez
    target: HALLMARK_TGF_BETA_SIGNALING
    direction: up
    related: &related_TGF-beta
      [HALLMARK_EPITHELIAL_MESENCHYMAL_TRANSITION, HALLMARK_APICAL_JUNCTION, HALLMARK_E2F_TARGETS,
       HALLMARK_G2M_CHECKPOINT, SMAD2, SMAD3, SMAD4]
    recipe: array_contrast
    options:
      case: [D_TGFb_R1, D_TGFb_R2]
      control: [D_Ctrl_R1, D_Ctrl_R2]
    files: &tgfb
      expression:
        url: https://raw.githubusercontent.com/DavisLaboratory/singscore/e109395876bb680e2dc2b8761ddea09c7e3ee514/data/tgfb_expr_20.rda
        sha256: 050e23f4eb44fdc7c547f3367f51719de994f63e67d02cb17f9446116366374d
  tgfb_Hes:
    study: tgfb_Hes
    stimulus: TGF-beta
    half: tuning
    fold: 2
    ids: entrez
    target: HALLMARK_TGF_BETA_SIGNALING
    direction: up
    related: *related_TGF-beta
    recipe: array_contrast
    options:
      case: [Hes_TGFb_R1, Hes_TGFb_R2]
      control: [Hes_Ctrl_R1, Hes_Ctrl_R2]
    files: *tgfb
  tgfb_Hil:
    study: tgfb_Hil
    stimulus: TGF-beta
    half: test
    fold: 4
    ids: entrez
    target: HALLMARK_TGF_BETA_SIGNALING
    direction: up
    related: *related_TGF-beta
    recipe: array_contrast
    options:
      case: [Hil_TGFb_R1, Hil_TGFb_R2, Hil_TGFb_R3]
      control: [Hil_Ctrl_R1, Hil_Ctrl_R2, Hil_Ctrl_R3]
    files: *tgfb
  tgfb_M:
    study: tgfb_M
    stimulus: TGF-beta
    half: tuning
    fold: 0
    ids: entrez
    target: HALLMARK_TGF_BETA_SIGNALING
    direction: up
    related: *related_TGF-beta
    recipe: array_contrast
    options:
      case: [M_TGFb_R1, M_TGFb_R2, M_TGFb_R3]
      control: [M_Ctrl_R1, M_Ctrl_R2, M_Ctrl_R3]
    files: *tgfb
  GSE71176_irradiation:
    study: GSE71176
    stimulus: p53
    half: tuning
    fold: 3
    species: mouse
    target: HALLMARK_P53_PATHWAY
    direction: up
    related: &related_p53
      [HALLMARK_APOPTOSIS, HALLMARK_DNA_REPAIR, HALLMARK_UV_RESPONSE_UP, HALLMARK_E2F_TARGETS,
       HALLMARK_G2M_CHECKPOINT, HALLMARK_MITOTIC_SPINDLE, HALLMARK_MYC_TARGETS_V1,
       HALLMARK_MYC_TARGETS_V2, TP53, TP63, TP73]
    options:
      case: [p53_IR_1, p53_IR_2, p53_IR_3, p53_IR_4]
      control: [p53_mock_1, p53_mock_2, p53_mock_3, p53_mock_4]
    files: &GSE71176
      expression:
        url: https://raw.githubusercontent.com/iDEP-SDSU/idep/2f99e3996ab630a26c3a336d6001e72a420d7971/shinyapps/idep/BcellGSE71176_p53.csv
        sha256: a5551774be17d18bbef0ea33c952362efdb3f33332d3134d8aec45997c0b1058
      symbols:
        url: https://raw.githubusercontent.com/stephenturner/annotables/d2e86c7e2ca024d332e0b77db208ae685f59a527/data/grcm38.rda
        sha256: a2a24be672f70829ebf666a531621c201486c29f38fa883403c3c2a0c7d1c746
  GSE71176_Trp53_KO_irradiated:
    study: GSE71176
    stimulus: p53
    half: tuning
    fold: 3
    species: mouse
    target: HALLMARK_P53_PATHWAY
    direction: down
    related: *related_p53
    perturbed: Trp53
    options:
      case: [null_IR_1, null_IR_2]
      control: [p53_IR_1, p53_IR_2, p53_IR_3, p53_IR_4]
    files: *GSE71176
  GSE137535_dexamethasone:
    study: GSE137535
    stimulus: dexamethasone
    half: test
    fold: 1
    sets: collectri_activated
    target: NR3C1
    direction: up
    related: &related_dexamethasone
      [HALLMARK_TNFA_SIGNALING_VIA_NFKB, HALLMARK_INFLAMMATORY_RESPONSE, HALLMARK_ADIPOGENESIS,
       HALLMARK_ANDROGEN_RESPONSE, NR3C2, PGR, AR, NFKB, NFKB1, RELA, AP1]
    options:
      case: [GSM4081445, GSM4081446, GSM4081447]
      control: [GSM4081451, GSM4081452, GSM4081453]
    files:
      expression:
        url: https://raw.githubusercontent.com/MaayanLab/dex-benchmark/8e51b64eff6085c8c1fdd906df1604ef4672b169/RNAseq_data/GSE137535_counts.txt
        sha256: 0b30576a1c3053167938803580397602a825b4a98c2fb09146c675615df47a5d
  GSE159094_dexamethasone:
    study: GSE159094
    stimulus: dexamethasone
    half: tuning
    fold: 2
    sets: collectri_activated
    target: NR3C1
    direction: up
    related: *related_dexamethasone
    options:
      case: [GSM4819286, GSM4819287, GSM4819288, GSM4819289]
      control: [GSM4819298, GSM4819299, GSM4819300, GSM4819301]
      blocks: [A, B, C, D, A, B, C, D]
    files:
      expression:
        url: https://raw.githubusercontent.com/MaayanLab/dex-benchmark/8e51b64eff6085c8c1fdd906df1604ef4672b169/RNAseq_data/GSE159094_counts.txt
        sha256: fa2e2ea12419f65863b30d3624698e1d0b6dc959a2184a5a0488075d589a97d2
  GSE186104_dexamethasone:
    study: GSE186104
    stimulus: dexamethasone
    half: tuning
    fold: 4
    species: rat
    sets: collectri_activated
    target: NR3C1
    direction: up
    related: *related_dexamethasone
    options:
      case: [GSM5632357, GSM5632358, GSM5632359]
      control: [GSM5632354, GSM5632355, GSM5632356]
    files:
      expression:
        url: https://raw.githubusercontent.com/MaayanLab/dex-benchmark/8e51b64eff6085c8c1fdd906df1604ef4672b169/RNAseq_data/GSE186104_counts.txt
        sha256: 1a48f557af4038fe775cbfa8bfb9b2d1fbe7967ef004c5893f0ab48e484ce972
  GSE176277_dexamethasone:
    study: GSE176277
    stimulus: dexamethasone
    half: test
    fold: 3
    ids: ensembl
    species: mouse
    sets: collectri_activated
    target: NR3C1
    direction: up
    related: *related_dexamethasone
    options:
      case: [WT_DEX-1, WT_DEX-2, WT_DEX-3]
      control: [WT_PBS-1, WT_PBS-2, WT_PBS-3]
    files:
      expression:
        url: https://raw.githubusercontent.com/MaayanLab/dex-benchmark/8e51b64eff6085c8c1fdd906df1604ef4672b169/RNAseq_data/Data_for_RNA-seq_signatures/used_inputs/GSE176277_counts.txt
        sha256: 45ff05b0de952a43d3a1772984efd879870fb4c778fdf5e1491fdea0c2ebe6df
  airway_dexamethasone:
    study: airway
    stimulus: dexamethasone
    half: test
    fold: 0
    ids: ensembl
    sets: collectri_activated
    target: NR3C1
    direction: up
    related: *related_dexamethasone
    options:
      case: [SRR1039509, SRR1039513, SRR1039517, SRR1039521]
      control: [SRR1039508, SRR1039512, SRR1039516, SRR1039520]
      blocks: [N61311, N052611, N080611, N061011, N61311, N052611, N080611, N061011]
    files:
      expression:
        url: https://raw.githubusercontent.com/bioconnector/workshops/68ff3e4868b0e5673a1c4399828a3e0adc72f8e4/data/airway_rawcounts.csv
        sha256: 504f3148e23e84061f3f28d109a37732ccc9f1f8e4833b00b105307f2f8eb326
