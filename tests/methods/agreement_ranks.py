"""The sample scores and GSEA against GSVA, EnrichmentBrowser and fgsea."""

import numpy as np

from benchbench.model.dataset import Dataset
from benchbench.model.gene_sets import SetCollection
from tests.agreement import Comparison
from tests.support import run_test


def create_classic_comparison(file, **options):
    """Return a comparison that takes R's sign where peak and trough tie, since rounding sets it."""

    def run(case):
        actual = case.compute_scores("gsva", statistic="classic", **options)
        is_tied = case.compute_scores("gsva", **options).abs() < 1e-12
        return actual.mask(is_tied, np.copysign(actual, case.read_expected(file).loc[actual.index]))

    return Comparison("gsva", file, {"statistic": "classic", **options}, exact=None, run=run)


def align_signs(actual, expected):
    return actual.mul(np.sign((actual * expected).sum(axis=1)), axis=0)


def run_preranked_on_reference_ranking(case):
    ranks = case.read_table("ranks.tsv")
    data = Dataset(ranks.to_numpy(), ranks.index, ranks.columns, "ranking")
    sets = SetCollection.from_dict(case.sets).match(data.genes)
    return run_test("gsea_preranked", data, sets, permutations=Comparison.permutations)


AS_COUNTS = {"input": "counts"}
GSEA = {"exact": ("statistic",), "random": ("p_value",), "same_sign": True}

COMPARISONS = [
    Comparison("gsva", "gsva_gaussian", exact=None),
    create_classic_comparison("gsva_gaussian_classic"),
    Comparison("gsva", "gsva_poisson", AS_COUNTS, exact=None),
    create_classic_comparison("gsva_poisson_classic", **AS_COUNTS),
    Comparison("gsva", "gsva_nokernel", {"kernel": "none", **AS_COUNTS}, exact=None),
    create_classic_comparison("gsva_nokernel_classic", kernel="none", **AS_COUNTS),
    Comparison("gsva", "gsva_limma", AS_COUNTS),
    Comparison("ssgsea", "ssgsea", {"normalise": True}, exact=None),
    Comparison("ssgsea", "ssgsea_raw", {"normalise": False}, exact=None),
    Comparison("plage", "plage", exact=None, adjust=align_signs),
    Comparison("zscore", "zscore", exact=None),
    Comparison("gsea", "gsea", **GSEA),
    Comparison("gsea", "gsea_correlation", {"metric": "correlation"}, **GSEA),
    Comparison("gsea_preranked", "gsea_preranked", **GSEA, run=run_preranked_on_reference_ranking),
]
