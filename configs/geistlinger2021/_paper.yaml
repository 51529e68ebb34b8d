title: Toward a gold standard for benchmarking gene set enrichment analysis
citation: Geistlinger et al. (2021), Briefings in Bioinformatics 22:545-556
items: [fig1, fig2, figS3, fig3, figS8, fig5, fig4a, figS5, fig4b, tableS4, tableS5]
notes:
  - >-
    The expression data are the authors'. Their gene sets are not kept, so the nearest releases stand
    in: KEGG of 2017 for GEO2KEGG, and KEGG and GO of 2018 otherwise.
  - >-
    As in the paper, every method sees only the genes that are in some set; ORA selects its genes
    before that cut. Here a set counts if it has 5 to 500 measured genes.
  - >-
    A permutation p-value is (b + 1) / (B + 1). The authors' GSEA, GSA and SAMGS can give 0, and their
    PADOG 0.00001. SAMGS takes s0 by SAM's rule, where theirs inverts the ratio in it.
conclusions:
  - says: Self-contained methods call far more sets than competitive ones.
    claims: [fig3/self_over_competitive]
  - says: Competitive methods rank the sets of a study's disease higher.
    claims: [fig5/competitive_over_self]
  - says: PADOG gives the most relevant rankings.
    claims: [fig5/padog_best]
  - says: PADOG is ahead of GSEA, GSA and CAMERA, and level with ORA and SAFE.
    claims: [fig5/padog_beats, fig5/padog_ties]
  - says: With shuffled labels every method holds its error rate on average, CAMERA if it estimates the correlation.
    claims: [fig4a/type1_controlled]
  - says: Self-contained methods call many sets of random genes.
    claims: [fig4b/self_over_competitive, fig4b/all_significant_*]
