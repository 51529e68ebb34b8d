extends: _synthetic.yaml
description: >-
  The share of simulated datasets in which each of 21 sets has p < 0.05, by ES, by ES_avg, and by ES_avg
  over 25 splits. Sets a and j are the controls.
notes:
  - >-
    The paper has 100 datasets here and 1,000 in fig6. One run of 1,000 serves both, since 100 cannot
    tell most of these powers apart.
  - "Reading: the paper leaves the make-up of the sets m, n, o, q and u open; docs/simulations.md has ours."

evaluators: [{significant_by_set: {paired: true}}]
figures:
  - table:
      name: table2
      title: Share of datasets with p < 0.05
      metric: significant_by_set
      rows: set

claims:
  - id: control_{set}
    for: {set: [a, j]}
    what: a control set is called in about 5% of datasets, by every statistic
    metric: significant_by_set
    each: [method]
    value: 0.05
    about: true
    paper_se: 0  # the nominal level, not an estimate
  - id: power_h
    what: power of ES for the balanced, correlated set
    metric: significant_by_set
    where: {set: h, method: gsea}
    value: 0.3
    about: true
    paper_se: 0.046  # of a share of 0.3 in 100 datasets
    cause: The paper's figure is a rounded share of 100 datasets, with a standard error of 0.046.
  - id: loss_{set}
    for: {set: [h, i]}
    what: averaging loses power where as many genes go down as up
    metric: significant_by_set
    order: ES > ES_avg,ES_avg25
    causes:
      i: All three have little power for this set, and the paper's 100 datasets cannot order them.
  - id: weak_{set}
    for: {set: [d, f, g]}
    what: the three have like power for a very weak association
    metric: significant_by_set
    order: ES ~ ES_avg ~ ES_avg25
    cause: >-
      The margin is 0.02 at so low a power. The paper's 100 datasets cannot show a gain of that size.
  - id: similar_r
    what: averaging loses nothing with 13 genes up and 7 down
    metric: significant_by_set
    where: {set: r}
    order: ES_avg,ES_avg25 >= ES
  - id: gain_{set}
    for: {set: [l, p, q]}
    what: averaging gains power with 15 genes up and 5 down
    metric: significant_by_set
    order: ES_avg,ES_avg25 > ES
  - id: gain_majority
    what: 25 splits gain power for most of the 19 sets that are not controls
    metric: significant_by_set
    each: {set: [b, c, d, e, f, g, h, i, k, l, m, "n", o, p, q, r, s, t, u]}
    order: ES_avg25 > ES
    at_least: 0.5
