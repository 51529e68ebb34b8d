# Each dataset is one transfected microRNA. Its `target` is the TargetScan family that the
# repository names for it. In HeLa and HEK293FT cells, the controls are the other microRNAs of the
# same batches, and the batches are blocks. `related` is model-labelled by a rule: the families
# whose seed shares six consecutive bases with the target's, and those transfected in the controls.
# docs/data.md gives the rules for `half` and `fold`.
format: 1
title: RNA-seq counts of 30 microRNA transfections in 3 studies
credit: >-
  McGeary et al. 2019 (HeLa and HEK293FT); prepared for the benchmark of enrichMiR (Soutschek et al.
  2022), which adds the rat study.
terms: The repository that holds these copies, ETHZ-INS/enrichMiR_benchmark, states no licence.
sets: targetscan_human
defaults: {recipe: count_contrast, filter: auto, ids: symbol, species: human, direction: down}
datasets:
  HeLa_miR-144:
    study: bartel_HeLa
    stimulus: miR-144
    half: tuning
    fold: 2
    target: ACAGUAU
    related: [ACAGUAC, CAGUAUU, CCAGUGU, CCUUCAU, GAGAUGA, GUCAGUU, UAAUGCU, UACAGUA, UAUUGCU,
      UCCCUUU]
    options:
      case: [SRR10432913, SRR10432918]
      control: [SRR10432914, SRR10432915, SRR10432916, SRR10432917, SRR10432919, SRR10432920,
        SRR10432921, SRR10432922, SRR10432923]
      blocks: [1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: &bartel
      expression:
        url: https://raw.githubusercontent.com/ETHZ-INS/enrichMiR_benchmark/a55dbce64815a8ae53ab0cab095b8f6d8ada8ed0/data/raw/bartel_symbols.raw.SE.rds
        sha256: e44899578628aa1016519acbc834c6df0b3c78e190bcf403ad9aa449954bbee0
  HeLa_miR-199a:
    study: bartel_HeLa
    stimulus: miR-199a
    half: tuning
    fold: 2
    target: CCAGUGU
    related: [ACAGUAU, CCUUCAU, GAGAUGA, GUCAGUU, UAAUGCU, UAUUGCU, UCCCUUU]
    options:
      case: [SRR10432914, SRR10432920]
      control: [SRR10432913, SRR10432915, SRR10432916, SRR10432917, SRR10432918, SRR10432919,
        SRR10432921, SRR10432922, SRR10432923]
      blocks: [1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: *bartel
  HeLa_miR-204:
    study: bartel_HeLa
    stimulus: miR-204
    half: tuning
    fold: 2
    target: UCCCUUU
    related: [ACAGUAU, AUCCCUU, CCAGUGU, CCUUCAU, GAGAUGA, GUCAGUU, UAAUGCU, UAUUGCU]
    options:
      case: [SRR10432915, SRR10432921]
      control: [SRR10432913, SRR10432914, SRR10432916, SRR10432917, SRR10432918, SRR10432919,
        SRR10432920, SRR10432922, SRR10432923]
      blocks: [1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: *bartel
  HeLa_miR-137:
    study: bartel_HeLa
    stimulus: miR-137
    half: tuning
    fold: 2
    target: UAUUGCU
    related: [AAUCUCU, ACAGUAU, CCAGUGU, CCUUCAU, CUACAGU, GAGAUGA, GGAAGAC, GUCAGUU, UAAUGCU,
      UCCCUUU, UGCAUAG, UUGGCAA]
    options:
      case: [SRR10432916, SRR10432925]
      control: [SRR10432917, SRR10432918, SRR10432919, SRR10432920, SRR10432921, SRR10432922,
        SRR10432923, SRR10432924, SRR10432926, SRR10432927, SRR10432928, SRR10432929, SRR10432930]
      blocks: [2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 2, 3]
    files: *bartel
  HeLa_miR-143:
    study: bartel_HeLa
    stimulus: miR-143
    half: tuning
    fold: 2
    target: GAGAUGA
    related: [AAGGCAC, AAUCUCU, ACAGUAU, CCAGUGU, CCUUCAU, GAGGUAG, GGAAUGU, GUCAGUU, UAAUGCU,
      UAUUGCU, UCCCUUU, UGCAUAG]
    options:
      case: [SRR10432917, SRR10432943]
      control: [SRR10432916, SRR10432918, SRR10432919, SRR10432920, SRR10432921, SRR10432922,
        SRR10432923, SRR10432939, SRR10432940, SRR10432941, SRR10432942, SRR10432944, SRR10432945,
        SRR10432946]
      blocks: [2, 2, 2, 2, 2, 2, 2, 5, 5, 5, 5, 5, 5, 5, 2, 5]
    files: *bartel
  HeLa_miR-155:
    study: bartel_HeLa
    stimulus: miR-155
    half: tuning
    fold: 2
    target: UAAUGCU
    related: [AAGGCAC, ACAGUAU, CCAGUGU, CCUUCAU, CUACAGU, GAGAUGA, GAGGUAG, GGAAGAC, GGAAUGU,
      GUCAGUU, UAUUGCU, UCCCUUU, UUGGCAA]
    options:
      case: [SRR10432919, SRR10432937]
      control: [SRR10432916, SRR10432917, SRR10432918, SRR10432920, SRR10432921, SRR10432922,
        SRR10432923, SRR10432931, SRR10432932, SRR10432933, SRR10432934, SRR10432935, SRR10432936,
        SRR10432938]
      blocks: [2, 2, 2, 2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 4, 2, 4]
    files: *bartel
  HeLa_miR-205:
    study: bartel_HeLa
    stimulus: miR-205
    half: tuning
    fold: 2
    target: CCUUCAU
    related: [AAUCUCU, ACAGUAU, CCAGUGU, CUACAGU, GAGAUGA, GGAAGAC, GUCAGUU, UAAUGCU, UAUUGCU,
      UCCCUUU, UGCAUAG, UUGGCAA]
    options:
      case: [SRR10432922, SRR10432929]
      control: [SRR10432916, SRR10432917, SRR10432918, SRR10432919, SRR10432920, SRR10432921,
        SRR10432923, SRR10432924, SRR10432925, SRR10432926, SRR10432927, SRR10432928, SRR10432930]
      blocks: [2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 2, 3]
    files: *bartel
  HeLa_miR-223:
    study: bartel_HeLa
    stimulus: miR-223
    half: tuning
    fold: 2
    target: GUCAGUU
    related: [AAGGCAC, AAUCUCU, ACAGUAU, CCAGUGU, CCUUCAU, GAGAUGA, GAGGUAG, GGAAUGU, UAAUGCU,
      UAUUGCU, UCCCUUU, UGCAUAG]
    options:
      case: [SRR10432923, SRR10432946]
      control: [SRR10432916, SRR10432917, SRR10432918, SRR10432919, SRR10432920, SRR10432921,
        SRR10432922, SRR10432939, SRR10432940, SRR10432941, SRR10432942, SRR10432943, SRR10432944,
        SRR10432945]
      blocks: [2, 2, 2, 2, 2, 2, 2, 5, 5, 5, 5, 5, 5, 5, 2, 5]
    files: *bartel
  HeLa_miR-7:
    study: bartel_HeLa
    stimulus: miR-7
    half: tuning
    fold: 2
    target: GGAAGAC
    related: [AAGGCAC, AAUCUCU, CCUUCAU, CUACAGU, GAGGUAG, GGAAUGU, UAAUGCU, UAUUGCU, UGCAUAG,
      UUGGCAA]
    options:
      case: [SRR10432924, SRR10432934]
      control: [SRR10432925, SRR10432926, SRR10432927, SRR10432928, SRR10432929, SRR10432930,
        SRR10432931, SRR10432932, SRR10432933, SRR10432935, SRR10432936, SRR10432937, SRR10432938]
      blocks: [3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 3, 4]
    files: *bartel
  HeLa_miR-139:
    study: bartel_HeLa
    stimulus: miR-139
    half: tuning
    fold: 2
    target: CUACAGU
    related: [AAGGCAC, AAUCUCU, CCUUCAU, GAGGUAG, GGAAGAC, GGAAUGU, UAAUGCU, UACAGUA, UACAGUU,
      UAUUGCU, UGCAUAG, UUGGCAA]
    options:
      case: [SRR10432926, SRR10432936]
      control: [SRR10432924, SRR10432925, SRR10432927, SRR10432928, SRR10432929, SRR10432930,
        SRR10432931, SRR10432932, SRR10432933, SRR10432934, SRR10432935, SRR10432937, SRR10432938]
      blocks: [3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 3, 4]
    files: *bartel
  HeLa_miR-153:
    study: bartel_HeLa
    stimulus: miR-153
    half: tuning
    fold: 2
    target: UGCAUAG
    related: [AAGGCAC, AAUCUCU, CCUUCAU, CUACAGU, GAGAUGA, GAGGUAG, GGAAGAC, GGAAUGU, GUCAGUU,
      UAUUGCU, UGCAUAU, UUGGCAA]
    options:
      case: [SRR10432927, SRR10432944]
      control: [SRR10432924, SRR10432925, SRR10432926, SRR10432928, SRR10432929, SRR10432930,
        SRR10432939, SRR10432940, SRR10432941, SRR10432942, SRR10432943, SRR10432945, SRR10432946]
      blocks: [3, 3, 3, 3, 3, 3, 5, 5, 5, 5, 5, 5, 5, 3, 5]
    files: *bartel
  HeLa_miR-182:
    study: bartel_HeLa
    stimulus: miR-182
    half: tuning
    fold: 2
    target: UUGGCAA
    related: [AAGGCAC, AAUCUCU, CCUUCAU, CUACAGU, GAGGUAG, GGAAGAC, GGAAUGU, UAAUGCU, UAUUGCU,
      UGCAUAG, UUGGCAC]
    options:
      case: [SRR10432928, SRR10432938]
      control: [SRR10432924, SRR10432925, SRR10432926, SRR10432927, SRR10432929, SRR10432930,
        SRR10432931, SRR10432932, SRR10432933, SRR10432934, SRR10432935, SRR10432936, SRR10432937]
      blocks: [3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 3, 4]
    files: *bartel
  HeLa_miR-216b:
    study: bartel_HeLa
    stimulus: miR-216b
    half: tuning
    fold: 2
    target: AAUCUCU
    related: [AAGGCAC, AAUCUCA, CCUUCAU, CUACAGU, GAGAUGA, GAGGUAG, GGAAGAC, GGAAUGU, GUCAGUU,
      UAUUGCU, UGCAUAG, UUGGCAA]
    options:
      case: [SRR10432930, SRR10432945]
      control: [SRR10432924, SRR10432925, SRR10432926, SRR10432927, SRR10432928, SRR10432929,
        SRR10432939, SRR10432940, SRR10432941, SRR10432942, SRR10432943, SRR10432944, SRR10432946]
      blocks: [3, 3, 3, 3, 3, 3, 5, 5, 5, 5, 5, 5, 5, 3, 5]
    files: *bartel
  HeLa_let-7a:
    study: bartel_HeLa
    stimulus: let-7a
    half: tuning
    fold: 2
    target: GAGGUAG
    related: [AAGGCAC, AAUCUCU, AGGUAGA, AGGUAGU, CUACAGU, GAGAUGA, GAGGUAU, GGAAGAC, GGAAUGU,
      GUCAGUU, UAAUGCU, UGCAUAG, UUGGCAA]
    options:
      case: [SRR10432931, SRR10432939]
      control: [SRR10432932, SRR10432933, SRR10432934, SRR10432935, SRR10432936, SRR10432937,
        SRR10432938, SRR10432940, SRR10432941, SRR10432942, SRR10432943, SRR10432944, SRR10432945,
        SRR10432946]
      blocks: [4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5, 4, 5]
    files: *bartel
  HeLa_miR-1:
    study: bartel_HeLa
    stimulus: miR-1
    half: tuning
    fold: 2
    target: GGAAUGU
    related: [AAGGCAC, AAUCUCU, CUACAGU, GAGAUGA, GAGGUAG, GGAAGAC, GUCAGUU, UAAUGCU, UGCAUAG,
      UUGGCAA]
    options:
      case: [SRR10432933, SRR10432941]
      control: [SRR10432931, SRR10432932, SRR10432934, SRR10432935, SRR10432936, SRR10432937,
        SRR10432938, SRR10432939, SRR10432940, SRR10432942, SRR10432943, SRR10432944, SRR10432945,
        SRR10432946]
      blocks: [4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5, 4, 5]
    files: *bartel
  HeLa_miR-124:
    study: bartel_HeLa
    stimulus: miR-124
    half: tuning
    fold: 2
    target: AAGGCAC
    related: [AAUCUCU, CUACAGU, GAGAUGA, GAGGUAG, GGAAGAC, GGAAUGU, GUCAGUU, UAAGGCA, UAAUGCU,
      UGCAUAG, UUGGCAA]
    options:
      case: [SRR10432935, SRR10432942]
      control: [SRR10432931, SRR10432932, SRR10432933, SRR10432934, SRR10432936, SRR10432937,
        SRR10432938, SRR10432939, SRR10432940, SRR10432941, SRR10432943, SRR10432944, SRR10432945,
        SRR10432946]
      blocks: [4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5, 4, 5]
    files: *bartel
  HEK293FT_miR-122:
    study: bartel_HEK293FT
    stimulus: miR-122
    half: test
    fold: 0
    target: GGAGUGU
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, UCCAGUU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432947, SRR10432963]
      control: [SRR10432948, SRR10432949, SRR10432950, SRR10432951, SRR10432952, SRR10432953,
        SRR10432954, SRR10432964, SRR10432965, SRR10432966, SRR10432967, SRR10432968, SRR10432969,
        SRR10432970]
      blocks: [1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 1, 3]
    files: *bartel
  HEK293FT_miR-133:
    study: bartel_HEK293FT
    stimulus: miR-133
    half: test
    fold: 0
    target: UGGUCCC
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU,
      UCCAGUU, UUGGUCC, UUGUUCG]
    options:
      case: [SRR10432948, SRR10432964]
      control: [SRR10432947, SRR10432949, SRR10432950, SRR10432951, SRR10432952, SRR10432953,
        SRR10432954, SRR10432963, SRR10432965, SRR10432966, SRR10432967, SRR10432968, SRR10432969,
        SRR10432970]
      blocks: [1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 1, 3]
    files: *bartel
  HEK293FT_miR-145:
    study: bartel_HEK293FT
    stimulus: miR-145
    half: test
    fold: 0
    target: UCCAGUU
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432949, SRR10432966]
      control: [SRR10432947, SRR10432948, SRR10432950, SRR10432951, SRR10432952, SRR10432953,
        SRR10432954, SRR10432963, SRR10432964, SRR10432965, SRR10432967, SRR10432968, SRR10432969,
        SRR10432970]
      blocks: [1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 1, 3]
    files: *bartel
  HEK293FT_miR-184:
    study: bartel_HEK293FT
    stimulus: miR-184
    half: test
    fold: 0
    target: GGACGGA
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGAGUGU, UCCAGUU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432950, SRR10432967]
      control: [SRR10432947, SRR10432948, SRR10432949, SRR10432951, SRR10432952, SRR10432953,
        SRR10432954, SRR10432963, SRR10432964, SRR10432965, SRR10432966, SRR10432968, SRR10432969,
        SRR10432970]
      blocks: [1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 1, 3]
    files: *bartel
  HEK293FT_miR-216a:
    study: bartel_HEK293FT
    stimulus: miR-216a
    half: test
    fold: 0
    target: AAUCUCA
    related: [AACCGUU, AAUACUG, AAUCUCU, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU,
      UCCAGUU, UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432951, SRR10432958]
      control: [SRR10432947, SRR10432948, SRR10432949, SRR10432950, SRR10432952, SRR10432953,
        SRR10432954, SRR10432955, SRR10432956, SRR10432957, SRR10432959, SRR10432960, SRR10432961,
        SRR10432962]
      blocks: [1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: *bartel
  HEK293FT_miR-217:
    study: bartel_HEK293FT
    stimulus: miR-217
    half: test
    fold: 0
    target: ACUGCAU
    related: [AACCGUU, AACUGCA, AAUACUG, AAUCUCA, ACUGCAG, CUGCAUU, GAUAUGU, GAUUGUC, GCUGGUG,
      GGACGGA, GGAGUGU, UCCAGUU, UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432952, SRR10432959]
      control: [SRR10432947, SRR10432948, SRR10432949, SRR10432950, SRR10432951, SRR10432953,
        SRR10432954, SRR10432955, SRR10432956, SRR10432957, SRR10432958, SRR10432960, SRR10432961,
        SRR10432962]
      blocks: [1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: *bartel
  HEK293FT_miR-219a:
    study: bartel_HEK293FT
    stimulus: miR-219a
    half: test
    fold: 0
    target: GAUUGUC
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GCUGGUG, GGACGGA, GGAGUGU, UCCAGUU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432953, SRR10432960]
      control: [SRR10432947, SRR10432948, SRR10432949, SRR10432950, SRR10432951, SRR10432952,
        SRR10432954, SRR10432955, SRR10432956, SRR10432957, SRR10432958, SRR10432959, SRR10432961,
        SRR10432962]
      blocks: [1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: *bartel
  HEK293FT_miR-451a:
    study: bartel_HEK293FT
    stimulus: miR-451a
    half: test
    fold: 0
    target: AACCGUU
    related: [AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU, UCCAGUU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432954, SRR10432962]
      control: [SRR10432947, SRR10432948, SRR10432949, SRR10432950, SRR10432951, SRR10432952,
        SRR10432953, SRR10432955, SRR10432956, SRR10432957, SRR10432958, SRR10432959, SRR10432960,
        SRR10432961]
      blocks: [1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2]
    files: *bartel
  HEK293FT_miR-138:
    study: bartel_HEK293FT
    stimulus: miR-138
    half: test
    fold: 0
    target: GCUGGUG
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, AGCUGGU, GAUAUGU, GAUUGUC, GCUGGUA, GGACGGA,
      GGAGUGU, UCCAGUU, UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432955, SRR10432965]
      control: [SRR10432956, SRR10432957, SRR10432958, SRR10432959, SRR10432960, SRR10432961,
        SRR10432962, SRR10432963, SRR10432964, SRR10432966, SRR10432967, SRR10432968, SRR10432969,
        SRR10432970]
      blocks: [2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 3]
    files: *bartel
  HEK293FT_miR-190a:
    study: bartel_HEK293FT
    stimulus: miR-190a
    half: test
    fold: 0
    target: GAUAUGU
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU, UCCAGUU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432956, SRR10432968]
      control: [SRR10432955, SRR10432957, SRR10432958, SRR10432959, SRR10432960, SRR10432961,
        SRR10432962, SRR10432963, SRR10432964, SRR10432965, SRR10432966, SRR10432967, SRR10432969,
        SRR10432970]
      blocks: [2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 3]
    files: *bartel
  HEK293FT_miR-200b:
    study: bartel_HEK293FT
    stimulus: miR-200b
    half: test
    fold: 0
    target: AAUACUG
    related: [AACCGUU, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU, UCCAGUU,
      UGGUCCC, UUGUUCG]
    options:
      case: [SRR10432957, SRR10432969]
      control: [SRR10432955, SRR10432956, SRR10432958, SRR10432959, SRR10432960, SRR10432961,
        SRR10432962, SRR10432963, SRR10432964, SRR10432965, SRR10432966, SRR10432967, SRR10432968,
        SRR10432970]
      blocks: [2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 3]
    files: *bartel
  HEK293FT_miR-375:
    study: bartel_HEK293FT
    stimulus: miR-375
    half: test
    fold: 0
    target: UUGUUCG
    related: [AACCGUU, AAUACUG, AAUCUCA, ACUGCAU, GAUAUGU, GAUUGUC, GCUGGUG, GGACGGA, GGAGUGU,
      UCCAGUU, UGGUCCC]
    options:
      case: [SRR10432961, SRR10432970]
      control: [SRR10432955, SRR10432956, SRR10432957, SRR10432958, SRR10432959, SRR10432960,
        SRR10432962, SRR10432963, SRR10432964, SRR10432965, SRR10432966, SRR10432967, SRR10432968,
        SRR10432969]
      blocks: [2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 2, 3]
    files: *bartel
  ratPolyA_miR-138:
    study: ratPolyA
    stimulus: miR-138
    half: tuning
    fold: 1
    species: rat
    sets: targetscan_rat
    target: GCUGGUG
    related: [AGCUGGU, GCUGGUA]
    options:
      case: [miR.138_Duplex_n1, miR.138_Duplex_n2, miR.138_Duplex_n3, miR.138_Duplex_n4]
      control: [Neg_Duplex_n1, Neg_Duplex_n2, Neg_Duplex_n3, Neg_Duplex_n4]
      id_prefix: 'ENSRNOG\d+\.'
    files: &ratPolyA
      expression:
        url: https://raw.githubusercontent.com/ETHZ-INS/enrichMiR_benchmark/a55dbce64815a8ae53ab0cab095b8f6d8ada8ed0/data/raw/ratPolyA.raw.SE.rds
        sha256: 6ff0d820deb0f4aa8bfe9ad40d114c4cf209ca91ba16ed09df8fcca719dbf9dd
  ratPolyA_miR-499:
    study: ratPolyA
    stimulus: miR-499
    half: tuning
    fold: 1
    species: rat
    sets: targetscan_rat
    target: UAAGACU
    related: [UAAGACG]
    options:
      case: [miR.499_Duplex_n1, miR.499_Duplex_n2, miR.499_Duplex_n3, miR.499_Duplex_n4]
      control: [Neg_Duplex_n1, Neg_Duplex_n2, Neg_Duplex_n3, Neg_Duplex_n4]
      id_prefix: 'ENSRNOG\d+\.'
    files: *ratPolyA
