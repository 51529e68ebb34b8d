"""Over-representation analysis."""

from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Lt
from scipy.special import gammaln

from benchbench import register
from benchbench.genewise.tails import convert_log_probability
from benchbench.model.arrays import Indices, Mask, Vector
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult


@register.test(
    null="competitive",
    independent_genes=True,
    directional=False,
    designs="any",
    citation="Goeman and Bühlmann (2007), Bioinformatics 23:980",
)
def ora(
    significance: tuple[Vector, Vector],
    sets: GeneSets,
    threshold: Annotated[float, Gt(0), Lt(1)] = 0.05,
    selection: Literal["bh", "nominal", "switching"] = "bh",
    universe: Literal["measured", "annotated"] = "measured",
) -> SetResult:
    """The hypergeometric test of how many of a set's genes are differentially expressed.

    The null is that the genes selected by their moderated t are a random sample from the universe,
    which assumes independent genes. The statistic is the number selected in the set. Changes too
    small to be selected are ignored: where no gene is selected, every p-value is 1. Instead of a
    matrix it accepts a list of `genes`, or a table of results with its own p-values.

    On real data its type I error is inflated by co-expression, gene length and expression level,
    for which `corrected_ora` adjusts. It adds the columns `expected`, the mean count under the
    null, and `fold_enrichment`, the statistic divided by that.

    threshold: a gene is selected if its p-value, adjusted as `selection` says, is below this.
    selection: `bh` for Benjamini-Hochberg; `nominal` for no adjustment; `switching` for the rule of
        Geistlinger et al. (2021), which is `bh`, but `nominal` if that selects at most 1% of genes,
        and Bonferroni if it selects over 25%.
    universe: all `measured` genes, or only those `annotated` to some tested set. Either way, genes
        are selected from among all that are measured.
    """
    is_selected = select_genes(*significance, threshold, selection)
    by_gene = {"selected": is_selected}
    hits = np.bincount(sets.set_indices[is_selected.take(sets.members)], minlength=len(sets))
    if universe == "annotated":
        is_selected = is_selected[sets.frequencies > 0]
    log_p = _compute_log_hypergeometric_tail(
        hits, sets.sizes, int(is_selected.sum()), is_selected.size
    )
    tail = convert_log_probability(np.where(sets.sizes < is_selected.size, log_p, np.nan))
    columns = build_enrichment_columns(hits, sets.sizes * is_selected.mean())
    reason = "it leaves no annotated gene to compare with"
    return SetResult(
        tail.p,
        hits.astype(np.float64),
        extra=columns,
        untested=reason,
        log_p=tail.log,
        by_gene=by_gene,
    )


def build_enrichment_columns(hits: Indices | Vector, expected: Vector) -> dict[str, Vector]:
    """Return `expected` and `fold_enrichment`, which is NaN if no gene is selected."""
    return {
        "expected": expected,
        "fold_enrichment": hits / np.where(expected > 0, expected, np.nan),
    }


def select_genes(p: Vector, fdr: Vector, threshold: float, selection: str) -> Mask:
    """Return the genes that pass `threshold`, under the rule `selection` of `ora`."""
    if selection == "nominal":
        return p < threshold
    is_selected = fdr < threshold
    if selection == "switching" and is_selected.mean() <= 0.01:
        return p < threshold
    if selection == "switching" and is_selected.mean() > 0.25:
        return p * p.size < threshold
    return is_selected


def _compute_log_hypergeometric_tail(
    hits: Indices, sizes: Indices, selected_count: int, gene_count: int
) -> Vector:
    """Return log P(X >= `hits`). scipy.stats is avoided because its import outlasts the test."""
    log_factorial = gammaln(np.arange(1, gene_count + 2))

    def compute_log_binomial(n: int | Indices, k: Indices) -> Vector:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    term_counts = np.minimum(sizes, selected_count) - hits + 1
    starts = np.cumsum(term_counts) - term_counts
    k = np.arange(term_counts.sum()) + np.repeat(hits - starts, term_counts)
    log_terms = compute_log_binomial(selected_count, k) + compute_log_binomial(
        gene_count - selected_count, np.repeat(sizes, term_counts) - k
    )
    max_log_terms = np.maximum.reduceat(log_terms, starts)
    log_sums = max_log_terms + np.log(
        np.add.reduceat(np.exp(log_terms - np.repeat(max_log_terms, term_counts)), starts)
    )
    is_minimum = hits == np.maximum(0, sizes + selected_count - gene_count)
    return np.where(
        is_minimum, 0.0, np.minimum(log_sums - compute_log_binomial(gene_count, sizes), 0.0)
    )
