title: Improving the power of gene set enrichment analyses
citation: Roder, Linstid and Oliveira (2019), BMC Bioinformatics 20:257
items: [fig1, fig2, fig3, fig4, fig5, table1, table2, fig6]
notes:
  - >-
    The paper's ES is gsea here, and ES_avg is gsea_avg; gsea_avg2 and gsea_avg25 average it over 2
    and 25 splits. All rank the genes by Mann and Whitney's U.
  - The numbers of the paper's two tables were not available, so the claims are those of its text.
  - >-
    Reading: a permutation shuffles the labels first, and then draws splits that halve both of its
    groups. A p-value is (b + 1) / (B + 1), among the permuted scores of the observed sign. Genes with
    equal U come in a random order.
conclusions:
  - says: Averaging the enrichment score over two halves of the samples narrows its null distribution.
    claims: [fig1/null_narrower]
  - says: Averaging leaves the observed score much as it is.
    claims: [fig2/sampling_similar]
  - says: Averaging gains power on real data from about 40 samples on.
    claims: [fig3/power_gain]
  - says: Averaging lowers the p-value of nearly every Hallmark set.
    claims: [table1/p_order]
  - says: Averaging gains power for most simulated sets.
    claims: [table2/gain_*]
  - says: Averaging loses power where as many genes go down as up.
    claims: [table2/loss_*]
  - says: Unchanged sets are called in about 5% of datasets.
    claims: [table2/control_*]
  - says: The p-values of unchanged sets are uniform.
    claims: [fig6/uniform_*]
