title: "GSVA: gene set variation analysis for microarray and RNA-seq data"
citation: Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7
items: [fig1, fig2, fig3, figS2, fig4, fig5, figS3, fig6, table1, fig7]
notes:
  - The paper plots most of its results without printing them, so most claims are orderings.
  - >-
    Reading, from the authors' vignette of January 2013: the generator draws its sample effect once
    for each sample, where the text suggests once for each group. t-tests are Welch's.
conclusions:
  - says: GSVA's difference score has one peak on pure noise, where the maximum deviation has two.
    claims: [fig1/*]
  - says: GSVA has more power than ssGSEA, PLAGE and the z-score to find a changed set.
    claims: [fig2/power_order_*]
  - says: The four scores have a like rate of false positives.
    claims: [fig2/type1_similar]
  - says: GSVA best tells changed sets from unchanged ones among many.
    claims: [fig3/auc_wins, figS2/auc_order_fdr1]
  - says: GSVA's scores best predict simulated survival.
    claims: [fig4/cindex_*]
  - says: GSVA best separates two leukemias where the genes change little.
    claims: [fig5/ari_order_*]
  - says: GSVA's scores best predict survival in ovarian cancer.
    claims: [fig6/cindex_test]
  - says: GSVA gives like scores on arrays and by RNA-seq.
    claims: [fig7/cor_*, fig7/*_sex]
