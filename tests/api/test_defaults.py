"""The default settings give valid results on raw counts."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.api.enrichment_table import run_enrichment
from benchbench.api.one_study import adjust_read_options, create_rng_factory, prepare_study
from benchbench.catalogues.compendia import load_catalogue_study
from benchbench.catalogues.named_collections import load_named_sets
from benchbench.inference.method import configure_method
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_study
from benchbench.model.audit import Audit
from tests.support import draw_random_sets, get_public_file, make_frames, needs_shared

GROUPS = {"group": "group", "case": "b"}
SCORES = ["gsva", "ssgsea", "singscore", "aucell", "ucell", "zscore", "plage", "mean_score"]
TESTS = ["camera", "fry", "roast", "romer", "ora", "cerno", "irizarry_z", "irizarry_chi2"]
PERMUTED = ["gsea", "gsea_preranked", "padog", "safe", "gsa", "samgs", "globaltest", "seqgsea"]
PERMUTED += ["gsea_avg", "n_statistic", "mst_ks"]


def simulate_counts(depth=1.0, genes=3000, seed=0):
    """Simulate null counts in order of expression. `depth` is group a's relative library size."""
    rng = np.random.default_rng(seed)
    case = np.arange(16) >= 8
    means = np.geomspace(0.02, 5000, genes)[:, None] * rng.gamma(20, 1 / 20, (genes, 16))
    expr, samples = make_frames(rng.poisson(means * np.where(case, 1, depth)), case)
    sets = {f"alike{k}": list(expr.index[k : k + 30]) for k in range(0, genes, 30)}
    return expr, samples, sets


@pytest.mark.parametrize("method", ["gsva", "singscore", "ssgsea", "fry", "camera", "zscore"])
def test_unequal_library_sizes_cause_no_discoveries(method):
    inputs = simulate_counts(depth=0.25)
    table = bb.enrich(*inputs, method=method, **GROUPS)
    # A set that the filter truncates contains only the lowest expressed genes that remain.
    assert (table["fdr"][table["size"] == 30] < 0.05).sum() <= 1
    assert (bb.enrich(*inputs, method=method, filter="none", **GROUPS)["fdr"] < 0.05).sum() > 10


def test_the_audit_lists_every_dropped_gene_and_the_true_universe():
    expr, samples, sets = simulate_counts()
    for settings in ({}, {"filter": "none"}, {"universe": "annotated"}):
        audit = Audit()
        seen_genes = []

        @bb.register.test(null="competitive")
        def record_genes(data, sets, seen_genes=seen_genes):
            seen_genes.extend(data.genes)
            return np.ones(len(sets))

        selected_sets = dict(list(sets.items())[10:])
        bb.enrich(
            expr, samples, selected_sets, method=record_genes, audit=audit, **GROUPS, **settings
        )
        dropped = [
            id_ for kind, note, id_ in audit.to_rows() if kind == "genes" and "dropped" in note
        ]
        assert dropped
        assert sorted(dropped + record_genes.__defaults__[0]) == sorted(expr.index)
        assert f"{len(expr) - len(dropped):,} in the universe" in str(audit)


def test_files_source_and_filter_step_keep_the_same_genes(tmp_path):
    expr, samples, sets = simulate_counts(depth=0.25)
    expr.to_csv(tmp_path / "e.csv")
    samples.to_csv(tmp_path / "s.csv")
    (tmp_path / "g.gmt").write_text("".join("\t".join([k, "", *v]) + "\n" for k, v in sets.items()))
    files = {"expr": "e.csv", "samples": "s.csv", "sets": "g.gmt"}
    files = {key: str(tmp_path / name) for key, name in files.items()} | GROUPS
    step = {"protocol": [{"filter_genes": {"enough_reads": True}}]}
    experiments = {
        "source": {"source": {"files": files}},
        "step": {"source": {"files": files | {"filter": "none"}}, **step},
    }
    expected = bb.enrich(expr, samples, sets, method="irizarry_z", **GROUPS).set_index("set")[
        "p_value"
    ]
    for name, config in experiments.items():
        config |= {"methods": ["irizarry_z"], "evaluators": ["runtime"]}
        results = bb.run(config, out=tmp_path / name, jobs=1, quiet=True).results("irizarry_z")
        actual = results.set_index(results["set"].astype(str))["p_value"]
        np.testing.assert_allclose(actual[expected.index], expected)


@pytest.mark.parametrize("method", ["ucell", "aucell", "singscore", "ssgsea"])
def test_a_samples_rank_score_does_not_depend_on_the_others(method):
    expr, _, sets = simulate_counts()
    fixed = [{"filter": "none"}, {"universe": list(expr.index[100:])}]
    for settings in [*fixed, {}] if "cell" in method else fixed:
        together = bb.score(expr, sets, method=method, **settings)
        alone = bb.score(expr.iloc[:, :2], sets, method=method, **settings)
        pd.testing.assert_frame_equal(alone, together.iloc[:, :2])


def test_single_cells_are_not_filtered():
    expr, _, sets = simulate_counts()
    counts = np.random.default_rng(0).poisson(np.tile(expr / 500, 2))
    cells = pd.DataFrame(counts, expr.index).add_prefix("cell")
    assert len(bb.score(cells, sets, method="singscore", scale="counts")) == len(sets)
    assert len(bb.score(expr, sets, method="singscore", cells=True)) == len(sets)
    assert len(bb.score(expr, sets, method="singscore")) < len(sets)


def test_annotated_universe_setting_equals_method_option():
    expr, samples, sets = simulate_counts()
    expr.iloc[-40:, 8:] *= 4
    inputs = expr, samples, dict(list(sets.items())[-20:])
    for method, option in [
        ("ora", {"universe": "annotated"}),
        ("camera", {"annotated_only": True}),
    ]:
        by_setting = bb.enrich(*inputs, method=method, universe="annotated", **GROUPS)
        by_option = bb.enrich(*inputs, method=method, options=option, **GROUPS)
        measured = bb.enrich(*inputs, method=method, **GROUPS)
        assert by_setting["p_value"].tolist() == by_option["p_value"].tolist()
        assert by_setting["p_value"].tolist() != measured["p_value"].tolist()


def test_audit_reports_type1_error_of_method_assuming_independent_genes():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 1, (1000, 20)) + rng.normal(0, 0.7, (50, 20)).repeat(20, axis=0)
    expr, samples = make_frames(values, np.arange(20) < 10)
    samples["age"] = rng.normal(50, 9, 20)
    sets = {f"s{k}": list(expr.index[k : k + 20]) for k in range(0, 1000, 20)}
    for design in (None, "~ age"):
        fixed = bb.enrich(
            expr, samples, sets, method="camera", correlation=0.01, design=design, **GROUPS
        )
        error_percent = float(fixed.attrs["audit"].split("it rejects ")[1].split("%")[0])
        assert 30 < error_percent < 50
    default = bb.enrich(expr, samples, sets, method="camera", **GROUPS)
    unchecked = bb.enrich(expr, samples, sets, method="camera", shuffles=0, **GROUPS)
    assert default.attrs["audit"] == unchecked.attrs["audit"]
    assert (default["p_value"] < 0.05).mean() < 0.1


@needs_shared
@pytest.mark.parametrize("method", ["ora", "cerno"])
def test_random_sets_of_expressed_airway_genes_are_not_rejected(method):
    counts, samples = get_public_file("airway/counts"), get_public_file("airway/samples")
    table = pd.read_csv(counts, index_col=0)
    expressed = table.index[(table / table.sum() * 1e6 > 0.5).sum(axis=1) >= 4]
    sets = draw_random_sets(expressed, 500, np.random.default_rng(0), (20, 200))
    groups = {"group": "dex", "case": "treated", "block": "celltype"}
    actual = bb.enrich(counts, samples, sets, method=method, shuffles=0, **groups)
    assert (actual["fdr"] < 0.05).sum() <= 2


@needs_shared
@pytest.mark.slow
def test_thinning_one_group_of_pickrell_adds_no_discoveries():
    data = load_catalogue_study("pickrell", "esnaola").data
    sets = load_named_sets("hallmark_symbols")
    discovery_counts = {}
    for split, depth in product(range(10), (1, 3, 10)):
        rng = np.random.default_rng(split)
        case = rng.permutation(data.n_samples) < data.n_samples // 2
        thinned = rng.binomial(data.values.astype(int), np.where(case, 1 / depth, 1))
        expr, samples = make_frames(thinned, case)
        studies = {}  # methods that get the same genes share the costly transforms
        for name in [*SCORES, *TESTS, *PERMUTED, "omnibus", "ulm"]:
            method = configure_method(name, {"permutations": 399})
            read_options = adjust_read_options(method, ReadOptions(**GROUPS), False)
            if read_options.filter not in studies:
                trial = load_study(expr.set_axis(data.genes), samples, sets, read_options, Audit())
                studies[read_options.filter] = prepare_study(trial, 5, 500, False, Audit())
            table = run_enrichment(
                studies[read_options.filter],
                trial.sets.names,
                method,
                read_options,
                create_rng_factory(split, method),
                1,
                Audit(),
            ).table
            discovery_counts[name, split, depth] = (table["fdr"] < 0.05).sum()
    discovery_counts = pd.Series(discovery_counts).unstack()
    print(discovery_counts.groupby(level=0).mean())
    excess = discovery_counts[[3, 10]].sub(discovery_counts[1], axis=0).groupby(level=0)
    assert (excess.mean() <= 0.5 + 2 * excess.sem()).all(axis=None)
