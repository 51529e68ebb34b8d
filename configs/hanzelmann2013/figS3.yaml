format: 1
description: >-
  GSVA with more than two groups: the scores of four sets of brain cell types in 169 glioblastomas, and
  a moderated F test of each set over the four subtypes.
seed: 2013
data: substitute
notes:
  - >-
    The paper's adrenocortical carcinomas, and its supplement, could not be had. The substitute is the
    glioblastomas of Verhaak et al. (2010), with the sets of Cahoy et al. (2008). Only 1,740 of their
    genes are in the file, and 11 to 32 of each set.
  - The subtypes were defined from these same arrays, so the p-values overstate the evidence.
  - The paper's text makes no claim about this example that could be judged.

source: verhaak
experiments:
  scores:
    methods: [{gsva: {kernel: gaussian, analysis: keep_scores}}]
    evaluators: [scores_by_group]
  test:
    methods: [{gsva: {kernel: gaussian, analysis: moderated_t}}]
    evaluators: [set_table]
figures:
  - heatmap:
      name: figS3
      title: GSVA scores of glioblastomas, by subtype
      where: {experiment: scores}
  - table:
      name: figS3_tests
      title: Moderated F test over the four subtypes
      where: {experiment: test}
      metric: [statistic, p_value]
      rows: set
      columns: metric
      sort: p_value
