# On the cell lines, Fisher's method permutes the labels, as the paper says.
extends: _methods.yaml
data: substitute
source: pickrell
methods:
  - n_statistic
  - samgs
  - mst_ks: {ties: strict, permutations: 1000}
  - roast: {alternative: mixed, voom_span: 0.5}
  - edger_fm
  - deseq_fm
  - ebayes_fm: {refit: false, voom_span: 0.5}
  - seqgsea
  - gsva: {kernel: poisson, input: counts}
  - ssgsea: {normalise: true}
  - romer: {alternative: mixed}
  - roast: {label: roast_msq, alternative: mixed, statistic: msq, voom_span: 0.5}
  - roast: {label: roast_floormean, alternative: mixed, statistic: floormean, voom_span: 0.5}
  - roast: {label: roast_mean50, alternative: mixed, statistic: mean50, voom_span: 0.5}
notes:
  - "Reading: the sets have 10 to 500 measured genes, and only their genes are kept."
  - >-
    The paper does not name ROAST's set statistic. Its claims are judged with limma's default, the mean;
    the three others are shown beside it.
  - >-
    Shortcut: Fisher's method fits what genes share (edgeR's equalised counts and prior, DESeq's trend,
    voom's weights and eBayes' prior) once, without the labels, and approximates the tails of the two
    exact tests. It is still a valid permutation test.
