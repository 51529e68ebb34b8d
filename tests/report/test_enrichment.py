import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import benchbench as bb
from tests.report.browser import find_clipped_elements, needs_chromium
from tests.report.test_page import LONG_NAME, extract_downloads

GENES = [f"g{index}" for index in range(300)]
UP, DOWN = GENES[:10], GENES[10:20]
SETS = {
    "up": UP + GENES[20:25],
    "up again": UP[:8] + GENES[25:30],
    "both": UP[:4] + DOWN[:7] + GENES[30:35],
    LONG_NAME: DOWN + GENES[35:40],
    "still": GENES[40:60],
}
SAMPLES = pd.DataFrame(
    {"arm": list("ab") * 6, "dose": np.arange(12.0) % 2 * 5 + np.arange(12) / 9},
    [f"s{index}" for index in range(12)],
).assign(stage=list("xyxyxyxzxzxz"))
GROUPS = {"group": "arm", "case": "b"}
# Members without a simulated effect have a mean difference of exactly 0.
NOISE = np.random.default_rng(0).normal(size=(300, 12))
NOISE[:60, 1::2] = np.roll(NOISE[:60, ::2], 1, axis=1)
SHIFTS = np.r_[np.linspace(9, 4, 10), -np.linspace(9, 4, 10), np.zeros(280)]
EXPR = pd.DataFrame(8 + NOISE + np.outer(SHIFTS, np.arange(12) % 2), GENES, SAMPLES.index)


def run_explore(method, sets=SETS, **design):
    settings = {"permutations": 99, "shuffles": 0, "jobs": 1, **(design or GROUPS)}
    return bb.explore(EXPR, SAMPLES, sets, method=method, **settings)


@pytest.mark.parametrize("method", ["camera", "fry", "zscore", "gsea", "gsea_preranked"])
def test_contributing_genes_are_those_with_simulated_effects(method):
    result = run_explore(method)
    genes = result.table.set_index("set")["genes"]
    assert (set(genes["up"]), set(genes[LONG_NAME])) == (set(UP), set(DOWN))
    assert set(genes["both"]) in (set(UP[:4]), set(DOWN[:7]))
    magnitude = result.genes.get("ranking", result.genes["statistic"]).abs()
    assert magnitude[genes[LONG_NAME]].is_monotonic_decreasing
    assert "genes_up" not in result.table


@pytest.mark.parametrize("method", ["ora", "globaltest", "samgs"])
def test_non_directional_test_counts_both_directions(method):
    rows = run_explore(method).table.set_index("set")
    assert rows.loc["both", ["genes_up", "genes_down"]].tolist() == [4, 7]
    assert set(rows.loc["both", "genes"]) == {*UP[:4], *DOWN[:7]}
    assert rows.loc["still", "genes"] == []


def test_ora_genes_match_its_overlap_count():
    table = run_explore({"ora": {"threshold": 1e-9}}).table
    assert table["genes"].map(len).tolist() == table["statistic"].tolist()
    assert 0 < table["statistic"][0] < 10


def test_negative_weight_member_contributes_when_downregulated():
    signed_sets = {"tf": dict.fromkeys(UP[:5] + DOWN[:1], 1) | dict.fromkeys(DOWN[1:5], -1)}
    result = run_explore("fry", signed_sets)
    assert set(result.table["genes"][0]) == {*UP[:5], *DOWN[1:5]}
    assert len(result.barcode("tf").axes[0].get_yticklabels()) == 2


def test_gene_table_values_and_no_genes_for_control():
    genes = run_explore("camera").genes
    assert genes.loc[GENES[:60], "log2_fold_change"].to_numpy() == pytest.approx(SHIFTS[:60])
    assert (genes["changed"] == (genes["p_value"] < 0.05)).all()
    assert "genes" not in run_explore("random").table


def test_sets_with_the_same_genes_are_grouped():
    groups = run_explore("fry").groups()
    assert {"up", "up again"} in [{name, *others} - {"both"} for name, others in groups.items()]
    assert groups["still"] == []


@pytest.mark.parametrize(
    "design, label, ticks",
    [
        (GROUPS, "arm", ["a", "b"]),
        ({"design": "~ stage", "contrast": "stage"}, "stage", ["x", "y", "z"]),
        ({"design": "~ dose", "contrast": "dose"}, "dose", None),
    ],
)
def test_heat_map_orders_samples_by_tested_term(design, label, ticks):
    axes = run_explore("camera", **design).heat_map("up").axes[0]
    assert axes.get_xlabel() == f"Samples, by {label}"
    assert ticks in (None, [tick.get_text() for tick in axes.get_xticklabels()])
    first_row = axes.images[0].get_array()[0]
    assert first_row[:6].max() < first_row[6:].min()


@pytest.mark.parametrize("method", ["gsea", "gsea_preranked"])
def test_running_sum_extremum_equals_statistic(method):
    result = run_explore(method)
    for row in result.table.to_dict("records")[:4]:
        score = result.barcode(row["set"]).axes[0].lines[0].get_ydata()
        assert score[abs(score).argmax()] == pytest.approx(row["statistic"], abs=1e-6)


def test_ranking_and_gene_list_give_genes_and_report(tmp_path):
    ranking = pd.Series(SHIFTS + NOISE[:, 0] / 9, GENES)
    result = bb.explore(ranking=ranking, sets=SETS, method="cerno", report=tmp_path / "a.html")
    assert set(result.table["genes"][0]) == set(UP) & set(ranking.abs().nlargest(15).index)
    with pytest.raises(bb.InputError, match=r"`heat_map`.*`expr`"):
        result.heat_map("up")
    with pytest.raises(bb.InputError, match=r"'stil'.*'still'"):
        result.barcode("stil")
    arguments = {"genes": UP[:3], "universe": GENES, "report": tmp_path / "b.html"}
    table = bb.enrich(sets=SETS, method="ora", **arguments)
    assert sorted(table["genes"][0]) == UP[:3] and "genes_up" not in table
    assert "3 of its 13 genes drive it" in arguments["report"].read_text(encoding="utf-8")


def test_score_heat_map(tmp_path):
    scores = bb.score(EXPR, SETS, method="zscore", report=tmp_path / "s.html")
    assert "heat_map.svg" in extract_downloads((tmp_path / "s.html").read_text(encoding="utf-8"))
    figure = bb.score_heat_map(scores, SAMPLES["arm"], top=3)
    assert isinstance(figure, Figure) and figure.axes[0].images[0].get_array().shape == (3, 12)
    assert sorted(tick.get_text() for tick in figure.axes[0].get_xticklabels()) == ["a", "b"]
    with pytest.raises(bb.InputError, match=r"`groups`.*s0"):
        bb.score_heat_map(scores, SAMPLES["arm"][1:])
    with pytest.raises(bb.InputError, match=r"`top`.*0"):
        bb.score_heat_map(scores, top=0)


def test_output_path_must_differ_from_inputs_and_other_outputs(tmp_path):
    EXPR.to_csv(path := tmp_path / "x.csv")
    with pytest.raises(bb.InputError, match=r"x\.csv"):
        bb.enrich(path, SAMPLES, SETS, method="fry", report=path, **GROUPS)
    with pytest.raises(bb.InputError, match="shared_path"):
        run_explore(
            "fry", report=tmp_path / "shared_path", gene_table=tmp_path / "shared_path", **GROUPS
        )


@needs_chromium
def test_report_is_complete_and_has_no_local_paths(tmp_path):
    EXPR.to_csv(path := tmp_path / "x.csv")
    bb.enrich(path, SAMPLES, SETS, method="fry", report=tmp_path / "r.html", **GROUPS)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    files = extract_downloads(page)
    assert {"results.tsv", "genes.tsv", "audit.tsv", "fry_top_sets.svg"} <= files.keys()
    assert "read from x.csv" in page
    assert not any(
        tmp_path.name.encode() in content for content in [page.encode(), *files.values()]
    )
    assert find_clipped_elements(page, tmp_path) == []


def test_gene_list_is_audited_against_universe_and_sorted():
    table = bb.enrich(genes=[*UP[::-1], "other"], universe=GENES, sets=SETS)
    assert "10 of the 11 in the gene list are in the universe" in table.attrs["audit"]
    assert table["genes"][0] == sorted(UP)
