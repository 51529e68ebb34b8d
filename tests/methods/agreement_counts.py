"""The Fisher methods against R's gene tests: a one-gene set has the gene's chi-square p-value."""

from benchbench.model.gene_sets import GeneSets
from tests.agreement import Comparison
from tests.support import LEGACY_VOOM_SPAN, run_test

_OPTIONS = {"reference": "chi_square"}


def _create_single_gene_comparison(method, file, tolerance=1e-6):
    def run(case):
        genes = case.data.genes
        sets = GeneSets.from_rows(genes, [[row] for row in range(genes.size)], genes.size)
        return run_test(method, case.data, sets, voom_span=LEGACY_VOOM_SPAN, **_OPTIONS)

    return Comparison(method, file, _OPTIONS, exact=("p_value",), tolerance=tolerance, run=run)


COMPARISONS = [
    _create_single_gene_comparison("ebayes_fm", "limma"),
    _create_single_gene_comparison("ebayes_fm", "voom_limma"),
    # R finds the common dispersion only to 1e-6.
    _create_single_gene_comparison("edger_fm", "edger_exact_classic", 1e-4),
    # Up to 15 samples, R corrects a bias from simulated tables, which we reproduce to about 1%.
    _create_single_gene_comparison("deseq_fm", "deseq", 0.05),
]
