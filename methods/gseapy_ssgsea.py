"""A worked example: another package's method, wrapped. It needs `pip install gseapy`."""

from benchbench import register


@register.score(counts="counts", citation="Fang, Liu and Peltz (2023) Bioinformatics 39:btac757")
def gseapy_ssgsea(data, sets, weight: float = 0.25):
    """Single-sample GSEA, as GSEApy computes it.

    weight: the power to which a member's rank is raised.
    """
    import gseapy
    import pandas as pd

    # Use synthetic ids, since GSEApy changes the case of real ones.
    genes = pd.Index([f"G{row}" for row in range(data.n_genes)])
    scores = gseapy.ssgsea(
        data=pd.DataFrame(data.values, genes, data.samples, copy=True),
        gene_sets={name: list(genes[rows]) for name, rows in zip(sets.names, sets, strict=True)},
        weight=weight,
        min_size=1,
        max_size=data.n_genes,
        threads=1,
    ).res2d
    return scores.pivot(index="Term", columns="Name", values="ES")
