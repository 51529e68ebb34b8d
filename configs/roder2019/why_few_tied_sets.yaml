extends: table1.yaml
description: >-
  Averaging lowers p only where a set is tied to the groups, and few sets are so tied in the
  substitute's 97 patients. The test keeps only the six Hallmark sets of proliferation.
evaluators:
  - set_table:
      sets: [HALLMARK_E2F_TARGETS, HALLMARK_G2M_CHECKPOINT, HALLMARK_MITOTIC_SPINDLE,
             HALLMARK_MYC_TARGETS_V1, HALLMARK_MYC_TARGETS_V2, HALLMARK_P53_PATHWAY]
claims: []
