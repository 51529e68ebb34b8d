"""Properties of the moderated-t methods that the reference files do not cover."""

import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from benchbench.genewise.moderated import fit_moderated_model
from benchbench.kernels.threads import use_threads
from benchbench.methods.roast import roast
from benchbench.methods.romer import romer
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError, NotApplicableError
from benchbench.model.gene_sets import GeneSets
from tests.support import Case, needs_r, run_test

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ARRAY = Case("small", "array")
ALTERNATIVES = ["two-sided", "mixed"]
ROMER = ["mean", "floormean", "mean50"]
ROAST = [*ROMER, "msq"]
VARIANTS = [
    *[(name, {}) for name in ["ora", "irizarry_z", "irizarry_chi2", "cerno"]],
    *[("camera", {"ranks": r, "correlation": c}) for r in [False, True] for c in [0, "estimate"]],
    *[("fry", {"alternative": a}) for a in ALTERNATIVES],
    *[("roast", {"statistic": s, "alternative": a}) for s in ROAST for a in ALTERNATIVES],
    *[("romer", {"statistic": s, "alternative": a}) for s in ROMER for a in ALTERNATIVES],
]
parametrize_variants = pytest.mark.parametrize(("method", "options"), VARIANTS, ids=str)


def make_dataset(values):
    genes, samples = values.shape
    design = Design(np.arange(samples) < samples // 2)
    return Dataset(
        values, make_numbered_ids("g", genes), make_numbered_ids("s", samples), "log", design
    )


def make_gene_sets(data, *rows):
    return GeneSets.from_rows(make_numbered_ids("set", len(rows)), rows, data.n_genes)


def simulate_noise(genes, samples):
    return np.random.default_rng(1).normal(size=(genes, samples))


def fit_dataset(data):
    return fit_moderated_model(data.values, data.design)


def test_irizarry_matches_formulas():
    fit = fit_dataset(ARRAY.data)
    scores = np.sign(fit.t) * stats.norm.isf(fit.p_value / 2)
    t = [scores[rows] for rows in ARRAY.gene_sets]
    expected = {
        "irizarry_z": [np.sqrt(x.size) * x.mean() for x in t],
        "irizarry_chi2": [(x.var(ddof=1) - 1) * np.sqrt((x.size - 1) / 2) for x in t],
    }
    for method, z in expected.items():
        result = ARRAY.run_test(method)
        np.testing.assert_allclose(result.statistic, z, atol=1e-4)  # Hill's approximation
        two_sided = 2 * stats.norm.sf(abs(result.statistic))
        np.testing.assert_allclose(result.p_value, two_sided, atol=1e-300)


@pytest.mark.parametrize("method", ["irizarry_z", "irizarry_chi2"])
def test_irizarry_controls_type1_error_for_heavy_tailed_t(method):
    rng = np.random.default_rng(0)
    data = make_dataset(simulate_noise(40_000, 4) / np.sqrt(rng.chisquare(3, (40_000, 1))))
    result = run_test(method, data, make_gene_sets(data, *np.arange(40_000).reshape(-1, 20)))
    assert (result.p_value <= 0.05).mean() == pytest.approx(0.05, abs=0.015)


def test_irizarry_chi2_excludes_constant_genes():
    values = simulate_noise(200, 12)
    values[:50] = 3
    data = make_dataset(values)
    result = run_test("irizarry_chi2", data, make_gene_sets(data, range(60), range(50, 60)))
    assert result.statistic.iloc[0] == pytest.approx(result.statistic.iloc[1])


def test_cerno_is_fishers_method_on_ranks():
    p = fit_dataset(ARRAY.data).p_value
    expected = [stats.combine_pvalues(stats.rankdata(p)[rows] / p.size) for rows in ARRAY.gene_sets]
    np.testing.assert_allclose(
        ARRAY.run_test("cerno")[["statistic", "p_value"]], expected, rtol=1e-9
    )


@pytest.mark.parametrize(
    ("selection", "changed_count", "rule"),
    [
        ("nominal", 100, "nominal"),
        ("switching", 0, "nominal"),
        ("switching", 100, "bh"),
        ("switching", 600, "bonferroni"),
        ("bh", 0, "bh"),
        ("bh", 990, "bh"),
    ],
)
def test_ora_selects_genes_by_its_rule(selection, changed_count, rule):
    values = simulate_noise(1000, 12)
    values[:changed_count, :6] += 2.5
    data = make_dataset(values)
    sets = make_gene_sets(data, range(60), range(0, 1000, 3), range(900, 1000), range(1, 1000), [0])
    p = fit_dataset(data).p_value
    adjusted = {"nominal": p, "bh": stats.false_discovery_control(p), "bonferroni": p * p.size}
    is_selected = adjusted[rule] < 0.04
    hits = np.array([is_selected[rows].sum() for rows in sets])
    result = run_test("ora", data, sets, selection=selection, threshold=0.04)
    np.testing.assert_array_equal(result.statistic, hits)
    expected = stats.hypergeom.sf(hits - 1, 1000, is_selected.sum(), sets.sizes)
    np.testing.assert_allclose(result.p_value, expected, rtol=1e-9)


def test_ora_gives_a_note_for_a_set_equal_to_the_annotated_universe():
    data = make_dataset(simulate_noise(50, 6))
    result = run_test("ora", data, make_gene_sets(data, range(10), range(5)), universe="annotated")
    assert result.p_value.isna().tolist() == [True, False]
    assert "no annotated gene" in result.note.iloc[0]


def test_camera_uses_a_negative_correlation_if_enabled():
    clipped_result = ARRAY.run_test("camera", correlation="estimate")
    unclipped_result = ARRAY.run_test("camera", correlation="estimate", negative_correlation=True)
    assert (unclipped_result.correlation < 0).any()
    background_variance = 1 / (ARRAY.data.n_genes - unclipped_result["size"])

    def compute_variance(correlation):
        sizes = unclipped_result["size"]
        return (1 + (sizes - 1) * correlation) / sizes + background_variance

    ratio = compute_variance(unclipped_result.correlation.clip(lower=0)) / compute_variance(
        unclipped_result.correlation
    )
    np.testing.assert_allclose(
        unclipped_result.statistic, clipped_result.statistic * np.sqrt(ratio)
    )


def test_camera_rejects_invalid_options_and_too_few_genes():
    with pytest.raises(InputError, match=r"`negative_correlation`.*`correlation: 0.01`"):
        ARRAY.run_test("camera", correlation=0.01, negative_correlation=True)
    data = make_dataset(simulate_noise(2, 6))
    with pytest.raises(NotApplicableError, match=r"camera.*\b3\b.*\b2\b"):
        run_test("camera", data, make_gene_sets(data, [0]))


@pytest.mark.parametrize("alternative", ALTERNATIVES)
def test_fry_does_not_test_genes_that_tie_within_each_group(alternative):
    values = simulate_noise(40, 6)
    values[:2] = [0.3, 0.3, 0.3, 0.1, 0.1, 0.1]
    data = make_dataset(values)
    result = run_test("fry", data, make_gene_sets(data, [0], [0, 1]), alternative=alternative)
    assert result.note.str.contains("no variation within the groups").all()


def test_controls_ignore_the_data():
    data = make_dataset(simulate_noise(50, 6))
    sets = make_gene_sets(data, range(5), range(20), range(5, 10), range(8))
    assert run_test("set_size", data, sets).p_value.tolist() == [1, 0.25, 1, 0.5]
    p_values = run_test("random", data, make_gene_sets(data, *[range(5)] * 2000)).p_value
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


@parametrize_variants
def test_edge_cases_give_a_p_value_or_a_note(method, options):
    values = simulate_noise(40, 4)
    values[:3] = 7.1
    values[3:5] = [1, 1, 0, 0]
    values[6] = values[5]
    data = make_dataset(values)
    sets = make_gene_sets(data, [9], [0, 9], [3], [3, 4], [5, 6], range(39), range(40), [0, 1], [])
    result = run_test(method, data, sets, permutations=50, **options)
    assert (result.p_value.isna() == (result.note != "")).all()
    assert result.p_value.dropna().between(0, 1, inclusive="right").all()
    assert result.p_value.notna().iloc[5]


@parametrize_variants
def test_identical_genes_give_no_discovery(method, options):
    data = make_dataset(np.tile([0.0, 1, 2, 2, 0, 1], (60, 1)))
    result = run_test(
        method, data, make_gene_sets(data, range(30), [0]), permutations=50, **options
    )
    assert not (result.p_value < 0.4).any()


@pytest.mark.parametrize("method", ["roast", "romer"])
def test_rotations_are_independent_of_thread_count(method):
    with use_threads(2):
        threaded_result = ARRAY.run_test(method, permutations=2000)
    assert threaded_result.equals(ARRAY.run_test(method, permutations=2000))


LIMMA_ROTATIONS = """
library(limma)
y <- as.matrix(read.delim("expr.tsv", row.names = 1))
design <- cbind(1, read.delim("samples.tsv", row.names = 1)[colnames(y), "group"] == "case")
sets <- lapply(strsplit(readLines("sets.gmt"), "\\t"), function(s) which(rownames(y) %in% s))
show <- function(x) cat(sprintf("%.17g", x), "\\n")
set.seed(1); show(rnorm(99 * (ncol(y) - 1)))
for (statistic in c("mean", "floormean", "mean50")) {
  set.seed(1)
  show(romer(y, sets, design, set.statistic = statistic, nrot = 99)[, c("Up", "Down", "Mixed")])
}
for (statistic in c("mean", "floormean", "mean50", "msq")) show(t(sapply(sets, function(set) {
  set.seed(1)
  roast(y, set, design, set.statistic = statistic, nrot = 99)$p.value$P.Value[3:4]
})))
"""


@needs_r
def test_p_values_match_limma_given_the_same_rotations():
    output = subprocess.check_output(
        ["Rscript", "-"], input=LIMMA_ROTATIONS, cwd=ARRAY.directory, text=True
    )
    normals, *limma = (np.array(line.split(), float) for line in output.splitlines())
    by_row = SimpleNamespace(standard_normal=normals.reshape)
    by_column = SimpleNamespace(standard_normal=lambda shape: normals.reshape(shape, order="F"))
    inputs = (fit_dataset(ARRAY.data), ARRAY.gene_sets, 99)
    results = []
    for statistic in ROMER:
        signed, mixed = (
            romer(*inputs, False, by_row, statistic, alternative) for alternative in ALTERNATIVES
        )
        results.append([signed.extra["p_up"], signed.extra["p_down"], mixed.p_value])
    for statistic in ROAST:
        results.append(
            [
                roast(*inputs[:2], None, 99, False, by_column, statistic, alternative).p_value
                for alternative in ALTERNATIVES
            ]
        )
    for actual, expected in zip(results, limma, strict=True):
        np.testing.assert_allclose(np.ravel(actual), expected)
