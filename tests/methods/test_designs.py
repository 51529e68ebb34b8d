"""Covariates, traits, several groups and signed sets: agreement with limma, and type I error."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import benchbench as bb
from benchbench.catalogues.named_collections import load_named_sets
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.io.study.read_depth import find_expressed_genes
from tests.support import (
    LEGACY_VOOM_SPAN,
    assert_monte_carlo_agreement,
    get_public_file,
    needs_r,
    needs_shared,
    run_test,
)

ROTATIONS = 1999
ROAST = ["mean", "floormean", "mean50"]  # limma's weighted msq fails beyond 1,000 rotations
MIXED = {"alternative": "mixed"}
ANY_DESIGN_METHODS = [
    "camera",
    "fry",
    "roast",
    "romer",
    "globaltest",
    "gsva",
    "zscore",
    "singscore",
]
INDEPENDENT_GENE_METHODS = ["ora", "cerno", "irizarry_z", "gsea_preranked"]
SINGLE_CONTRAST_METHODS = ["gsea", "padog", "safe", "gsa", "samgs"]


def simulate_study(counts, seed=0):
    rng = np.random.default_rng(seed)
    n = 18
    sample_table = pd.DataFrame(
        {"group": list("abc") * 6, "sex": list("FM") * 9, "age": rng.normal(50, 10, n).round(1)},
        index=[f"s{j}" for j in range(n)],
    )
    log_values = rng.normal(6, 1.5, (400, 1)) + rng.normal(size=(400, n)) * rng.gamma(
        8, 0.05, (400, 1)
    )
    log_values += rng.normal(0, 0.15, (20, n)).repeat(20, axis=0)
    log_values[:40] += (
        0.01 * (sample_table["age"].to_numpy() - 50)
        + 0.3 * (sample_table["group"] == "b").to_numpy()
    )
    values = rng.poisson(2**log_values) if counts else log_values
    expr = pd.DataFrame(values, [f"g{i}" for i in range(400)], sample_table.index)
    sets = {f"set{k}": list(expr.index[20 * k : 20 * k + 6 + 3 * k]) for k in range(12)}
    return expr, sample_table, sets


def compare_with_limma(
    directory, expr, sample_table, sets, formula, limma_contrast, contrast_settings, statistics
):
    rng = np.random.default_rng(0)
    weighted_sets = {
        name: dict(zip(genes, rng.choice([-1.5, -1, 0.5, 1, 2], len(genes)), strict=True))
        for name, genes in sets.items()
    }
    rows = [(name, *pair) for name, genes in weighted_sets.items() for pair in genes.items()]
    expr.to_csv(directory / "expr.tsv", sep="\t")
    sample_table.to_csv(directory / "samples.tsv", sep="\t")
    pd.DataFrame(rows, columns=["set", "gene", "weight"]).to_csv(
        directory / "sets.tsv", sep="\t", index=False
    )
    script = Path(__file__).with_name("limma_designs.R")
    subprocess.run(["Rscript", script, directory, formula, limma_contrast, *statistics], check=True)
    limma = pd.read_csv(directory / "limma.tsv", sep="\t", index_col=0)
    settings = {
        "design": formula,
        "keep_order": True,
        "voom_span": LEGACY_VOOM_SPAN,
        "filter": "none",
        "shuffles": 0,
        **contrast_settings,
    }

    def compute_p_values(method, sets=sets, column="p_value", **options):
        arguments = {"method": method, "permutations": ROTATIONS, **settings, **options}
        return bb.enrich(expr, sample_table, sets, **arguments)[column]

    exact_p_values = {
        "camera": compute_p_values("camera"),
        "camera_fixed": compute_p_values("camera", correlation=0.01),
        "fry": compute_p_values("fry"),
        "fry_mixed": compute_p_values("fry", **MIXED),
        "weighted_fry": compute_p_values("fry", weighted_sets),
        "weighted_fry_mixed": compute_p_values("fry", weighted_sets, **MIXED),
    }
    for name, values in exact_p_values.items():
        np.testing.assert_allclose(values, limma[name], rtol=1e-6, err_msg=name)
    rotation_p_values = {
        "roast": compute_p_values("roast"),
        "romer_up": compute_p_values("romer", column="p_up"),
    }
    for statistic in statistics:
        rotation_p_values[f"weighted_roast_{statistic}"] = compute_p_values(
            "roast", weighted_sets, statistic=statistic
        )
        rotation_p_values[f"weighted_roast_{statistic}_mixed"] = compute_p_values(
            "roast", weighted_sets, statistic=statistic, **MIXED
        )
    # For this statistic limma subtracts negative weights, so negating all weights gives 1 - p.
    rotation_p_values.pop("weighted_roast_floormean_mixed", None)
    for name, values in rotation_p_values.items():
        print(name)
        assert_monte_carlo_agreement(values, limma[name], ROTATIONS, ROTATIONS)


@needs_r
@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize(
    ("formula", "limma_contrast", "contrast_settings", "statistics"),
    [
        ("~ sex + age + group", "age", {"contrast": "age"}, ROAST),
        ("~ age + group", "groupb", {"group": "group", "case": "b", "control": "a"}, []),
        ("~ 0 + group + sex", "groupb - groupc", {"contrast": "b - c"}, []),
        ("~ sex * age", "sexM.age", {"contrast": "sex:age"}, []),
    ],
)
def test_simulated_designs_match_limma(
    tmp_path, counts, formula, limma_contrast, contrast_settings, statistics
):
    compare_with_limma(
        tmp_path, *simulate_study(counts), formula, limma_contrast, contrast_settings, statistics
    )


@needs_r
@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    "contrast",
    [
        "groupbasal.pregnant - groupbasal.lactate",
        "groupluminal.pregnant - groupluminal.lactate",
        "groupbasal.pregnant - groupbasal.lactate - groupluminal.pregnant + groupluminal.lactate",
    ],
)
def test_mammary_study_matches_limma(tmp_path, contrast):
    counts = pd.read_csv(get_public_file("mammary/counts"), sep="\t", index_col=0).drop(
        columns="Length"
    )
    sample_table = pd.read_csv(get_public_file("mammary/samples"), sep="\t").set_axis(
        counts.columns
    )
    sample_table = pd.DataFrame({"group": sample_table["CellType"] + "." + sample_table["Status"]})
    # If the contrast excludes the first samples, limma's residual basis depends on rounding error:
    # its camera then changes when the contrast is multiplied by 3.
    counts = counts.iloc[:, ::-1] if "basal" not in contrast else counts
    sample_table = sample_table.loc[counts.columns]
    counts.index = counts.index.astype(str)
    counts = counts[
        find_expressed_genes(bb.Dataset(counts, counts.index, counts.columns, "counts"))[0]
    ]
    matched_sets = load_named_sets("hallmark_mouse").match(counts.index.to_numpy())
    sets = {
        name: list(counts.index[rows])
        for name, rows in zip(matched_sets.names, matched_sets, strict=True)
    }
    contrast_settings = {"contrast": contrast}
    compare_with_limma(
        tmp_path, counts, sample_table, sets, "~ 0 + group", contrast, contrast_settings, ["mean"]
    )


@pytest.mark.parametrize("weighted", [False, True])
def test_f_statistic_matches_nested_model_comparison(weighted):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 12))
    matrix = np.c_[np.ones(12), rng.normal(size=(12, 4))]
    roots = rng.uniform(0.5, 2, values.shape) if weighted else np.ones(values.shape)
    design = bb.Design.linear(matrix, np.eye(5)[:, [1, 3]])
    fit = fit_moderated_model(values, design, roots**2 if weighted else None)

    def compute_residual_squares(columns):
        fits = zip(values * roots, roots[:, :, None] * matrix[:, columns], strict=True)
        return np.array([np.linalg.lstsq(x, y)[1][0] for y, x in fits])

    full, reduced = compute_residual_squares([0, 1, 2, 3, 4]), compute_residual_squares([0, 2, 4])
    np.testing.assert_allclose(fit.variance, full / 7)
    np.testing.assert_allclose(fit.f, (reduced - full) / 2 / fit.posterior_variance)
    np.testing.assert_allclose(fit.p_value, stats.f.sf(fit.f, 2, fit.total_df))


def simulate_confounded_study(kind, rng, correlation):
    """Simulate a confounder that shifts whole sets. Only the first set has a true effect."""
    n = 15
    classes = np.eye(3)[np.arange(15) % 3]
    tested_columns = {
        "groups": classes[:, :1],
        "trait": rng.normal(size=(n, 1)),
        "term": classes[:, :2],
    }[kind]
    covariate = tested_columns[:, 0] / tested_columns[:, 0].std() + rng.normal(size=n)
    set_factors = (
        np.sqrt(correlation) * rng.normal(size=(40, n)) + rng.normal(size=(40, 1)) * covariate
    )
    values = 8 + rng.normal(size=(800, n)) + set_factors.repeat(20, axis=0)
    values[:20] += 1.5 * tested_columns[:, 0] / tested_columns[:, 0].std()
    design = bb.Design.from_columns(tested_columns, np.c_[np.ones(n), covariate])
    data = bb.Dataset(values, list(map(str, range(800))), list(map(str, range(n))), design=design)
    return data, bb.GeneSets.from_rows(map(str, range(40)), np.arange(800).reshape(40, 20), 800)


@pytest.mark.parametrize(
    ("method", "kind"),
    [
        (method, kind)
        for method in ANY_DESIGN_METHODS + INDEPENDENT_GENE_METHODS
        for kind in ("trait", "term")
    ]
    + [(method, kind) for method in SINGLE_CONTRAST_METHODS for kind in ("groups", "trait")],
)
def test_method_controls_type1_error_and_has_power_with_a_confounder(method, kind):
    rng = np.random.default_rng(0)
    correlation = 0.0 if method in INDEPENDENT_GENE_METHODS else 0.15
    datasets = (simulate_confounded_study(kind, rng, correlation) for _ in range(30))
    tables = [
        run_test(method, *inputs, seed, permutations=99) for seed, inputs in enumerate(datasets)
    ]
    is_rejected = np.array([table["p_value"] <= 0.05 for table in tables])
    errors = is_rejected[:, 1:].mean(axis=1)
    assert errors.mean() < 0.05 + 3 * max(stats.sem(errors), 0.005)
    assert is_rejected[:, 0].mean() > 0.7
    if kind == "term":
        assert not tables[0]["direction"].any()


@pytest.mark.parametrize(
    ("method", "contrast", "message"),
    [
        ("n_statistic", "age", "n_statistic.*camera.*padog"),
        ("mst_ks", "sex", "mst_ks.*covariates"),
        ("padog", "group", r"^(?!.*padog.*padog).*padog.*term.*camera"),
        ({"gsva": {"analysis": "wilcoxon"}}, "age", "moderated_t"),
    ],
)
def test_unsupported_design_raises_and_suggests_alternatives(method, contrast, message):
    with pytest.raises(bb.NotApplicableError, match=message):
        bb.enrich(
            *simulate_study(False), method=method, design="~ sex + age + group", contrast=contrast
        )


@pytest.mark.parametrize("method", ["camera", "fry", "roast"])
def test_repressed_and_activated_targets_add_up_in_a_signed_set(method):
    expr, sample_table, sets = simulate_study(False)
    signs = np.resize([1.0, -1.0], 16)
    expr.iloc[300:316] += np.outer(signs, sample_table["sex"] == "M")
    regulon = dict(zip(expr.index[300:316], signs, strict=True))
    sets |= {"on": regulon, "off": {gene: -sign for gene, sign in regulon.items()}}
    settings = {"method": method, "group": "sex", "case": "M"}
    table = bb.enrich(expr, sample_table, sets, **settings).set_index("set")
    assert table.loc[["on", "off"], "direction"].tolist() == ["up", "down"]
    assert table.loc["on", "p_value"] == pytest.approx(table.loc["off", "p_value"])
    assert table.loc["on", "p_value"] < 0.002
    assert (
        bb.enrich(expr, sample_table, sets, ignore_signs=True, **settings)["p_value"].iloc[-1]
        > 0.05
    )


@pytest.mark.parametrize("correlation", ["estimate", 0.2])
def test_weighted_camera_matches_generalised_least_squares(correlation):
    expr, sample_table, _ = simulate_study(False)
    weights = np.zeros(len(expr))
    weights[:20] = np.resize([2.0, -1.0, -0.5], 20)
    signs = np.sign(weights)
    expr += np.outer(signs, np.random.default_rng(0).normal(size=expr.shape[1]))
    sets = {"s": dict(zip(expr.index[:20], weights, strict=False))}
    settings = {"method": "camera", "design": "~ age", "scale": "log", "shuffles": 0}
    actual = bb.enrich(expr, sample_table, sets, correlation=correlation, **settings)

    design = bb.Design.linear(
        np.column_stack([np.ones(expr.shape[1]), sample_table["age"]]), [0, 1]
    )
    fit = fit_moderated_model(expr.to_numpy(), design)
    if correlation == "estimate":
        residuals = fit.effects[:20, 1:] * signs[:20, None]
        residuals /= np.linalg.norm(residuals, axis=1, keepdims=True)
        correlation = (residuals @ residuals.T)[np.triu_indices(20, 1)].mean()
        assert actual["correlation"][0] == pytest.approx(correlation)
    covariance = correlation * np.outer(signs, signs)
    np.fill_diagonal(covariance, 1)
    columns = np.column_stack([np.ones(len(expr)), weights, fit.z])
    whitened = np.linalg.solve(np.linalg.cholesky(covariance), columns)
    coefficients, squares, *_ = np.linalg.lstsq(whitened[:, :2], whitened[:, 2])
    unscaled_variance = np.linalg.inv(whitened[:, :2].T @ whitened[:, :2])[1, 1]
    expected = coefficients[1] / np.sqrt(squares[0] / (len(expr) - 2) * unscaled_variance)
    assert actual["statistic"][0] == pytest.approx(expected)


def test_roast_weighted_msq_matches_formula():
    expr, sample_table, _ = simulate_study(False)
    weights = dict(zip(expr.index, [3, -1, 0.5, -2, 1], strict=False))
    sets = {"all": weights, **{gene: [gene] for gene in weights}}
    settings = {"method": "roast", "design": "~ age", "min_size": 1, "statistic": "msq", **MIXED}
    set_statistic, *squares = bb.enrich(expr, sample_table, sets, **settings)["statistic"]
    assert set_statistic == pytest.approx(np.mean(np.abs(list(weights.values())) * squares))


def test_unsigned_method_rejects_signed_sets_unless_ignore_signs():
    expr, sample_table, sets = simulate_study(False)
    signed = {name: dict.fromkeys(genes, -1.0) for name, genes in sets.items()}
    settings = {"method": "romer", "design": "~ age"}
    with pytest.raises(bb.NotApplicableError, match=r"camera, fry.*`ignore_signs`"):
        bb.enrich(expr, sample_table, signed, **settings)
    unsigned_result = bb.enrich(expr, sample_table, signed, ignore_signs=True, **settings)
    assert (
        unsigned_result["p_value"].tolist()
        == bb.enrich(expr, sample_table, sets, **settings)["p_value"].tolist()
    )
