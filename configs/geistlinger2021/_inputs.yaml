# Each kind of RNA-seq input, gene by gene, against voom on the raw counts.
format: 1
seed: 2021
data: original

by: [dataset]
evaluators: [effect_correlation]
experiments:
  counts:
    source: tcga_counts
    protocol: [add_vst]
    methods:
      - gene: {label: vst, analysis: {correlate_effects: {part: vst, voom_span: 0.5}}}
  tpm:
    source: tcga_units
    methods:
      - gene: {label: tpm, analysis: {correlate_effects: {part: tpm, voom_span: 0.5}}}
      - gene: {label: logtpm, analysis: {correlate_effects: {part: log_tpm, voom_span: 0.5}}}

notes:
  - >-
    vst and logtpm are the moderated t on variance-stabilised counts and on log2(TPM + 1); tpm is voom
    on the TPM. Only READ's TPM file is catalogued.
  - "Reading: correlations are Pearson's, and those with TPM are over the genes that both files have."
quick:
  experiments.counts.protocol: [{filter_genes: {top_mean: 0.1}}, add_vst]
