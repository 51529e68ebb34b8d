# Log fold changes of phosphosites. A contrast's targets are the kinases that its treatment is known
# to activate or to inhibit. The names are quoted because YAML would read 15_3 as the number 153.
format: 1
title: Rankings of phosphosites after 94 treatments that act on known kinases
credit: Hernandez-Armenta et al. 2017; from the package benchmarKIN.
terms: The package is under GPL-3.
sets: kinase_substrates
defaults:
  recipe: kinase_contrast
  ids: phosphosite
  species: human
  data: original
  files:
    sites:
      url: https://raw.githubusercontent.com/saezlab/benchmarKIN/85caa1f0e553b0db924081820074d6fdb0dc37ef/data/hernandezData.rda
      sha256: 3c78112ba7fe4282eb41a249df713fd06830590b6d0d300f73f4edf8527e5728
    targets:
      url: https://raw.githubusercontent.com/saezlab/benchmarKIN/85caa1f0e553b0db924081820074d6fdb0dc37ef/data/hernandezMeta.rda
      sha256: d0bf3084228de4f7cbe9edfa78397fd8bfc1d5c2c832435dedc519aa4543cd4a
datasets:
  "15_3":  # Differentiation (PMA)
    study: PMID21406692
    fold: 3
    direction: up
    options: {contrast: "15_3"}
    target: [PRKCA]
  "18_3":  # Differentiation (PMA)
    study: PMID21406692
    fold: 3
    direction: up
    options: {contrast: "18_3"}
    target: [PRKCA]
  "21_3":  # Differentiation (PMA)
    study: PMID21406692
    fold: 3
    direction: up
    options: {contrast: "21_3"}
    target: [PRKCA]
  "24_3":  # Differentiation (PMA)
    study: PMID21406692
    fold: 3
    direction: up
    options: {contrast: "24_3"}
    target: [PRKCA]
  "72_72":  # G1_S (Thymidine)
    study: PMID18669648
    fold: 1
    direction: up
    options: {contrast: "72_72"}
    target: [ATM, ATR]
  "72_138":  # G1_S (Thymidine)
    study: PMID20068231
    fold: 3
    direction: up
    options: {contrast: "72_138"}
    target: [ATM, ATR]
  "81_138":  # Early S (Thymidine)
    study: PMID20068231
    fold: 3
    direction: up
    options: {contrast: "81_138"}
    target: [ATM, ATR]
  "84_138":  # Late S (Thymidine)
    study: PMID20068231
    fold: 3
    direction: up
    options: {contrast: "84_138"}
    target: [ATM, ATR]
  "96_36":  # Erlotinib
    study: PMID22115753
    fold: 4
    direction: down
    options: {contrast: "96_36"}
    target: [EGFR]
  "99_36":  # Gefitinib
    study: PMID22115753
    fold: 4
    direction: down
    options: {contrast: "99_36"}
    target: [EGFR]
  "102_117":  # RG7356
    study: PMID22777824
    fold: 2
    direction: up
    options: {contrast: "102_117"}
    target: [AKT1]
  "105_117":  # RG7356
    study: PMID22777824
    fold: 2
    direction: up
    options: {contrast: "105_117"}
    target: [AKT1]
  "111_45":  # BI 4834 (on Mitosis Nocodazole)
    study: PMID21857030
    fold: 1
    direction: down
    options: {contrast: "111_45"}
    target: [PLK1]
  "114_48":  # Starved
    study: PMID21659604
    fold: 2
    direction: down
    options: {contrast: "114_48"}
    target: [MTOR]
  "117_48":  # Torin1
    study: PMID21659604
    fold: 2
    direction: down
    options: {contrast: "117_48"}
    target: [MTOR]
  "120_48":  # Rapamycin
    study: PMID21659604
    fold: 2
    direction: down
    options: {contrast: "120_48"}
    target: [MTOR]
  "186_57":  # Crizotinib
    study: PMID23898821
    fold: 0
    direction: down
    options: {contrast: "186_57"}
    target: [ALK]
  "186_60":  # Crizotinib
    study: PMID23898821
    fold: 0
    direction: down
    options: {contrast: "186_60"}
    target: [ALK]
  "240_63":  # EGF
    study: PMID19651622
    fold: 2
    direction: up
    options: {contrast: "240_63"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "240_66":  # EGF
    study: PMID19651622
    fold: 2
    direction: up
    options: {contrast: "240_66"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "243_63":  # EGF + SB202190
    study: PMID19651622
    fold: 2
    direction: down
    options: {contrast: "243_63"}
    target: [MAPK14]
  "246_63":  # EGF + SB202190
    study: PMID19651622
    fold: 2
    direction: down
    options: {contrast: "246_63"}
    target: [MAPK14]
  "252_66":  # EGF + U0126
    study: PMID19651622
    fold: 2
    direction: down
    options: {contrast: "252_66"}
    target: [MAP2K1, MAP2K2]
  "255_66":  # EGF + U0126
    study: PMID19651622
    fold: 2
    direction: down
    options: {contrast: "255_66"}
    target: [MAP2K1, MAP2K2]
  "273_75":  # Mitosis (MLN8054 0_25 microM)
    study: PMID21712546
    fold: 0
    direction: down
    options: {contrast: "273_75"}
    target: [AURKA]
  "276_75":  # Mitosis (MLN8054 1 microM)
    study: PMID21712546
    fold: 0
    direction: down
    options: {contrast: "276_75"}
    target: [AURKA]
  "279_75":  # Mitosis (MLN8054 5 microM)
    study: PMID21712546
    fold: 0
    direction: down
    options: {contrast: "279_75"}
    target: [AURKA]
  "282_75":  # Mitosis (AZD1152)
    study: PMID21712546
    fold: 0
    direction: down
    options: {contrast: "282_75"}
    target: [AURKA, AURKB]
  "285_75":  # Mitosis (BI2536)
    study: PMID21712546
    fold: 0
    direction: down
    options: {contrast: "285_75"}
    target: [PLK1]
  "288_75":  # Mitosis (short Taxol + BI2536)
    study: PMID21712546
    fold: 0
    direction: down
    options: {contrast: "288_75"}
    target: [PLK1]
  "318_87":  # anti-CD3
    study: PMID24204825
    fold: 2
    direction: up
    options: {contrast: "318_87"}
    target: [PRKCA]
  "318_93":  # anti-CD3
    study: PMID24204825
    fold: 2
    direction: up
    options: {contrast: "318_93"}
    target: [PRKCA]
  "321_87":  # anti-CD3
    study: PMID24204825
    fold: 2
    direction: up
    options: {contrast: "321_87"}
    target: [PRKCA]
  "321_93":  # anti-CD3
    study: PMID24204825
    fold: 2
    direction: up
    options: {contrast: "321_93"}
    target: [PRKCA]
  "324_87":  # anti-CD3
    study: PMID24204825
    fold: 2
    direction: up
    options: {contrast: "324_87"}
    target: [PRKCA]
  "327_87":  # anti-CD3
    study: PMID24204825
    fold: 2
    direction: up
    options: {contrast: "327_87"}
    target: [PRKCA]
  "363_105":  # LRRK2-IN-1 (Endogenous LRRK2)
    study: PMID24117733
    fold: 0
    direction: down
    options: {contrast: "363_105"}
    target: [LRRK2]
  "366_108":  # LRRK2-IN-1 (LRRK2 overexpression)
    study: PMID24117733
    fold: 0
    direction: down
    options: {contrast: "366_108"}
    target: [LRRK2]
  "369_111":  # PLK1 Inhibitor (G2r - BI2536 - 30m)
    study: PMID23612710
    fold: 3
    direction: down
    options: {contrast: "369_111"}
    target: [PLK1]
  "372_111":  # PLK1 Inhibitor (G2r - BI2536 - 120m)
    study: PMID23612710
    fold: 3
    direction: down
    options: {contrast: "372_111"}
    target: [PLK1]
  "375_111":  # PLK1 Inhibitor (G2r - BI2536 - 240m)
    study: PMID23612710
    fold: 3
    direction: down
    options: {contrast: "375_111"}
    target: [PLK1]
  "378_111":  # PLK1 Inhibitor (G2nr - BI2536 - 360m)
    study: PMID23612710
    fold: 3
    direction: down
    options: {contrast: "378_111"}
    target: [PLK1]
  "390_120":  # DNA damage (Etoposide)
    study: PMID22424773
    fold: 1
    direction: up
    options: {contrast: "390_120"}
    target: [ATM, ATR]
  "399_129":  # DNA damage (Ionizing radiation)
    study: PMID22424773
    fold: 1
    direction: up
    options: {contrast: "399_129"}
    target: [ATM, ATR]
  "405_132":  # Dasatinib (50 nM)
    study: PMID19651622
    fold: 2
    direction: down
    options: {contrast: "405_132"}
    target: [ABL1, LCK, MAPK1, MAPK3]
  "408_132":  # Dasatinib (50 nM)
    study: PMID19651622
    fold: 2
    direction: down
    options: {contrast: "408_132"}
    target: [ABL1, LCK, MAPK1, MAPK3]
  "411_141":  # VEGF
    study: PMID23592840
    fold: 3
    direction: up
    options: {contrast: "411_141"}
    target: [FLT1, FLT4]
  "414_141":  # VEGF
    study: PMID23592840
    fold: 3
    direction: up
    options: {contrast: "414_141"}
    target: [FLT1, FLT4]
  "417_141":  # VEGF
    study: PMID23592840
    fold: 3
    direction: up
    options: {contrast: "417_141"}
    target: [FLT1, FLT4]
  "420_141":  # VEGF
    study: PMID23592840
    fold: 3
    direction: up
    options: {contrast: "420_141"}
    target: [FLT1, FLT4]
  "423_141":  # Sorafinib
    study: PMID23592840
    fold: 3
    direction: down
    options: {contrast: "423_141"}
    target: [BRAF, FLT1, FLT4, PDGFRB, RAF1]
  "426_144":  # EGF
    study: PMID22210691
    fold: 1
    direction: up
    options: {contrast: "426_144"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "426_153":  # EGF
    study: PMID22210691
    fold: 1
    direction: up
    options: {contrast: "426_153"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "429_144":  # EGF
    study: PMID22210691
    fold: 1
    direction: up
    options: {contrast: "429_144"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "429_153":  # EGF
    study: PMID22210691
    fold: 1
    direction: up
    options: {contrast: "429_153"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "474_177":  # Iloprost (5 nM)
    study: PMID24324209
    fold: 4
    direction: up
    options: {contrast: "474_177"}
    target: [PRKACA]
  "477_177":  # Iloprost (5 nM)
    study: PMID24324209
    fold: 4
    direction: up
    options: {contrast: "477_177"}
    target: [PRKACA]
  "480_177":  # Iloprost (5 nM)
    study: PMID24324209
    fold: 4
    direction: up
    options: {contrast: "480_177"}
    target: [PRKACA]
  "483_180":  # Quizartinib
    study: PMID24247654
    fold: 4
    direction: down
    options: {contrast: "483_180"}
    target: [FLT3, PDGFRA]
  "483_183":  # Quizartinib
    study: PMID24247654
    fold: 4
    direction: down
    options: {contrast: "483_183"}
    target: [FLT3, PDGFRA]
  "696_222":  # ATR inhibitor (VE-821)
    study: PMID25003641
    fold: 1
    direction: down
    options: {contrast: "696_222"}
    target: [ATR]
  "702_225":  # PIK3CA activation (H1047R) + inhibitor
    study: PMID25247763
    fold: 2
    direction: up
    options: {contrast: "702_225"}
    target: [AKT1]
  "714_78":  # EGF
    study: PMID21955146
    fold: 4
    direction: up
    options: {contrast: "714_78"}
    target: [AKT1, BRAF, EGFR, MAP2K1, MAP2K2, MAPK1, MAPK3, RAF1]
  "1292_272":  # EGFRi (PD-168393)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1292_272"}
    target: [EGFR]
  "1293_272":  # EGFRi (PD-153035)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1293_272"}
    target: [EGFR]
  "1294_272":  # ERKi (ERK inhibitor)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1294_272"}
    target: [MAPK1]
  "1295_272":  # ERKi (ERK inhibitor II)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1295_272"}
    target: [MAPK1]
  "1296_272":  # MEKi (GSK-1120212)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1296_272"}
    target: [MAP2K1, MAP2K2]
  "1297_272":  # MEKi (U0126)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1297_272"}
    target: [MAP2K1, MAP2K2]
  "1299_272":  # mTORi (Torin-1)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1299_272"}
    target: [MTOR]
  "1300_272":  # P70S6K1i (PF-4708671)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1300_272"}
    target: [RPS6KB1]
  "1301_272":  # P70S6K1i (DG2)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1301_272"}
    target: [RPS6KB1]
  "1302_272":  # PI3Ki (GDC-0941)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1302_272"}
    target: [AKT1]
  "1303_272":  # PI3Ki (PI-103)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1303_272"}
    target: [AKT1]
  "1304_272":  # PKCi (Gö-6976)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1304_272"}
    target: [PRKCA]
  "1305_272":  # PKCi (BIM-1)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1305_272"}
    target: [PRKCA]
  "1309_272":  # ROCKi (Y-27632)
    study: PMID26060313
    fold: 3
    direction: down
    options: {contrast: "1309_272"}
    target: [ROCK1]
  "1320_277":  # Selumetinib (AZD6244)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1320_277"}
    target: [MAP2K1, MAP2K2]
  "1321_277":  # Selumetinib (AZD6244)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1321_277"}
    target: [MAP2K1, MAP2K2]
  "1322_277":  # Selumetinib (AZD6244)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1322_277"}
    target: [MAP2K1, MAP2K2]
  "1323_277":  # Vemurafenib (PLX4032)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1323_277"}
    target: [BRAF]
  "1324_277":  # Vemurafenib (PLX4032)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1324_277"}
    target: [BRAF]
  "1325_277":  # Vemurafenib (PLX4032)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1325_277"}
    target: [BRAF]
  "1326_277":  # Vemurafenib (PLX4032)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1326_277"}
    target: [BRAF]
  "1327_277":  # Vemurafenib (PLX4032)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1327_277"}
    target: [BRAF]
  "1328_277":  # Vemurafenib (PLX4032)
    study: PMID25850435
    fold: 0
    direction: down
    options: {contrast: "1328_277"}
    target: [BRAF]
  "1329_278":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1329_278"}
    target: [PRKCA]
  "1329_279":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1329_279"}
    target: [PRKCA]
  "1330_278":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1330_278"}
    target: [PRKCA]
  "1330_279":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1330_279"}
    target: [PRKCA]
  "1331_278":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1331_278"}
    target: [PRKCA]
  "1331_279":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1331_279"}
    target: [PRKCA]
  "1332_278":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1332_278"}
    target: [PRKCA]
  "1332_279":  # anti-CD3 + anti-CD28
    study: PMID26546556
    fold: 4
    direction: up
    options: {contrast: "1332_279"}
    target: [PRKCA]
