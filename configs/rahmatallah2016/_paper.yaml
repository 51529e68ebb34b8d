title: "Gene set analysis approaches for RNA-seq data: performance evaluation and application guideline"
citation: Rahmatallah, Emmert-Streib and Glazko (2016), Briefings in Bioinformatics 17:393-407
items: [table1, fig3, figS4, fig4, fig2, fig5, fig6, fig7, table2]
notes:
  - >-
    On the real data Fisher's method permutes the labels, as the text says. In the simulations it is
    referred to the chi-square distribution, since a permutation test could not reach the 0.159 of
    Table 1, nor err more as the sets grow.
  - >-
    The KS test counts only the permuted statistics that are strictly above the observed one. That is
    liberal, and gives the excess in Table 1; with ties counted, as by default, the test is conservative.
  - >-
    Reading: RPKM is taken as log2(1 + RPKM), ROMER's alternative is mixed like ROAST's, and the scores
    of GSVA and ssGSEA get Welch's t-test. The number of permutations is taken to be 1,000.
  - >-
    The real data are the paper's cell lines, counted by Esnaola et al. (2013). The authors' own counts
    could not be had and they do not name their 29 females, so orderings are judged on these data and
    numbers are not.
conclusions:
  - says: Self-contained methods have more power than competitive ones.
    claims: [fig3/self_over_competitive]
  - says: The power of a self-contained method does not depend on how many other sets change.
    claims: [fig3/self_beta]
  - says: Fisher's method gives the most false positives with edgeR, and the fewest with eBayes.
    claims: [table1/fm_order]
  - says: Of the self-contained methods, Fisher's method has the most power and KS the least.
    claims: [fig3/self_order]
  - says: SeqGSEA has the most power of the competitive methods.
    claims: [fig3/seqgsea_best]
  - says: GSVA and ssGSEA lose power where a set's genes change both ways.
    claims: [figS4/direction_*]
  - says: The N-statistic, SAM-GS and ROAST are the most robust in small samples, and competitive methods the least.
    claims: [fig4/tpr_order, fig5/robustness_order]
  - says: Self-contained and competitive methods detect different sets.
    claims: [fig6/kinds_separate]
  - says: SeqGSEA is too liberal on real data.
    claims: [fig4/fpr_seqgsea, fig4/detected_seqgsea]
  - says: Fisher's method favours small sets with a high share of changed genes.
    claims: [table2/bias_size_small, table2/bias_de_high]
