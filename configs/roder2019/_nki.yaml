# The data of fig1 to fig5 and table1.
format: 1
seed: 2019
data: substitute
notes:
  - >-
    The paper used 294 NKI patients, grouped by the 70-gene signature. Another processing of them is
    used where it can be fetched. The substitute is the earlier NKI series: 97 patients, grouped by
    distant metastasis, so that a set's association with the groups is not the paper's.

source: nki
names:
  ES: gsea
  ES_avg: gsea_avg
  ES_avg25: gsea_avg25
  myc: HALLMARK_MYC_TARGETS_V1
  allograft: HALLMARK_ALLOGRAFT_REJECTION
