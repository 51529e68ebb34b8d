import re
from dataclasses import replace
from html import escape

import matplotlib as mpl
import numpy as np
import pytest
from markdown_it import MarkdownIt
from matplotlib.cbook import boxplot_stats
from scipy import stats

from benchbench.engine.config.experiment import Outputs
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.plugins.discovery import get_built_in_modules
from benchbench.report.default_figures import MAX_FIGURES, choose_default_figures
from benchbench.report.drawing import draw_figure, draw_figures, render_figure_files
from benchbench.report.pages.typeset import escape_markdown
from benchbench.report.style import BUILT_IN_STYLES, assign_method_styles
from tests.report.synthetic import (
    draw_plugin_figure,
    extract_svg_texts,
    make_evaluators,
    make_figure_entry,
    make_run_tables,
)

RNG = np.random.default_rng(0)
A = RNG.standard_t(2, 40) + 50
B = RNG.normal(49, 1, 40)
ALL_NAN = np.full(40, np.nan)
STUDIES = make_run_tables(
    ({}, {"gsva": {"relevance": A}, "ora": {"relevance": B}, "fry": {"relevance": ALL_NAN}})
)
GRID = make_run_tables(
    *(
        ({"samples": n, "effect": e}, {"gsva": {"auc": A * n * e}, "ora": {"auc": B * n * e}})
        for n in (20, 10)
        for e in (0.5, 1.0)
    )
)


def make_detail_rows(metric, method, values, **columns):
    """Return detail rows; each of `columns` has one value per row."""
    return [
        {"method": method, "metric": metric, "value": value, "se": 0.1, "n": 5}
        | {name: column[index] for name, column in columns.items()}
        for index, value in enumerate(values)
    ]


def make_tables_with_details(details):
    return make_run_tables(({}, {details[0]["method"]: {"auc": A}}), details=details)


def test_line_plots_sorted_means_with_a_panel_per_setting():
    result = draw_plugin_figure("line", GRID, metric="auc", x="samples", spread="none")
    assert [axes.get_title() for axes in result.figure.axes] == ["effect = 0.5", "effect = 1"]
    line = next(line for line in result.figure.axes[1].lines if line.get_marker() == "o")
    np.testing.assert_allclose(line.get_xydata(), [[10, 10 * A.mean()], [20, 20 * A.mean()]])


def test_intervals_match_student_t():
    first = draw_plugin_figure("points", STUDIES, metric="relevance").numbers.iloc[0]
    expected = stats.ttest_1samp(A, 0).confidence_interval()
    np.testing.assert_allclose([first["low"], first["high"]], expected)


def test_box_matches_tukey_statistics_and_paired_t_test():
    result = draw_plugin_figure("box", STUDIES, metric="relevance", against="ora", sort="median")
    actual, (expected,) = result.numbers.set_index("method").loc["gsva"], boxplot_stats(A)
    assert expected["fliers"].size
    np.testing.assert_allclose(
        actual[["low", "q1", "median", "q3", "high", "mean"]].to_numpy(float),
        [expected[name] for name in ("whislo", "q1", "med", "q3", "whishi", "mean")],
    )
    assert actual["p_value"] == pytest.approx(stats.ttest_rel(A, B).pvalue)
    assert [tick.get_text() for tick in result.figure.axes[0].get_xticklabels()] == [
        "ora",
        "gsva",
        "fry",
    ]
    assert "no result" in extract_svg_texts(result.figure)
    extremes = draw_plugin_figure("box", STUDIES, metric="relevance", whiskers="extremes").numbers
    assert extremes.loc[0, ["low", "high"]].tolist() == [A.min(), A.max()]


def test_box_from_quantiles():
    quantiles = [0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]
    tables = make_tables_with_details(
        make_detail_rows("detected_size", "ora", range(1, 8), quantile=quantiles)
    )
    box = draw_plugin_figure("box", tables, metric="detected_size")
    assert box.numbers.loc[0, ["low", "q1", "median", "q3", "high"]].tolist() == [2, 3, 4, 5, 6]
    assert len(box.notes) == 1  # only the caption: the undrawn extremes 1 and 7 are not counted
    clipped_box = draw_plugin_figure("box", tables, metric="detected_size", limits=[2.5, 7.5])
    caption, out_of_range_note = clipped_box.notes
    assert caption == box.notes[0]
    assert re.findall(r"\d+", out_of_range_note) == ["1"]  # the lower whisker, at 2


def test_dendrogram_clusters_similar_methods():
    similarities = {("a", "b"): 0.1, ("a", "c"): 0.9, ("b", "c"): 0.3}
    similarities |= {(second, first): value for (first, second), value in similarities.items()}
    details = [
        row
        for (m, o), v in similarities.items()
        for row in make_detail_rows("jaccard", m, [v], other=[o])
    ]
    axes = draw_plugin_figure("dendrogram", make_tables_with_details(details)).figure.axes[0]
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["b", "a", "c"]
    assert [max(line.get_xdata()) for line in axes.lines[:2]] == pytest.approx([0.1, 0.8])


def test_scatter_pairs_samples_by_name():
    details = make_detail_rows("score", "gsva", [1, 2, 3], part=["main"] * 3, sample="xyz")
    details += make_detail_rows("score", "gsva", [30, 10, 20], part=["seq"] * 3, sample="zxy")
    options = {"x": "score", "y": "score", "between": {"part": ["main", "seq"]}}
    axes = draw_plugin_figure(
        "scatter", make_tables_with_details(details), correlation=True, **options
    ).figure.axes[0]
    assert axes.lines[0].get_xydata().tolist() == [[1, 10], [2, 20], [3, 30]]
    assert axes.get_title() == "Pearson 1.00, Spearman 1.00"


def test_histogram_steps_at_bin_edges():
    tables = make_tables_with_details(
        make_detail_rows("p_value_density", "ora", [1.5, 0.5], bin=[0.25, 0.75])
    )
    line = draw_plugin_figure("histogram", tables, metric="p_value_density").figure.axes[0].lines[0]
    assert line.get_xydata().tolist() == [[0, 1.5], [0.5, 1.5], [0.5, 0.5], [1, 0.5]]


def test_table_is_sorted_and_escaped():
    details = make_detail_rows("p_value", "a|b_1", [0.5, 0.25], set=["50%", r"\x & <y>"])
    entry = make_figure_entry("table", metric="p_value", sort="a|b_1", errors=False)
    files = render_figure_files(
        entry, draw_figure(entry, make_tables_with_details(details)), ["png"]
    )
    assert sorted(files) == ["figures/table.md", "figures/table.tex", "figures/table.tsv"]
    assert files["figures/table.md"].splitlines()[:4] == [
        r"| set | a\|b_1 |", "|---|---|", r"| \\x & \<y> | 0.25 |", "| 50% | 0.50 |",
    ]  # fmt: skip
    assert (
        r"\textbackslash{}x \& \textless{}y\textgreater{} & 0.25 \\" in files["figures/table.tex"]
    )
    assert r"50\% & 0.50 \\" in files["figures/table.tex"]


def test_missing_results_are_noted_and_mathtext_is_disabled():
    label, settings = r"_my $\frac$ <b>", {"coverage": "22 of 42 datasets"}
    failure_rows = [settings | {"method": label, "metric": "failed_trials", "value": 3.0, "n": 40}]
    tables = make_run_tables(
        *((settings | {"n_": n}, {label: {"auc": A * n}}) for n in (1, 2)), details=failure_rows
    )
    result = draw_plugin_figure(
        "line", tables, metric="auc", x="n_", title="$1 or $2", limits=[0, 60]
    )
    svg_texts = extract_svg_texts(result.figure)
    assert {label, "$1 or $2"} <= set(svg_texts)
    for note in ("On 22 of 42 datasets.", f"{label} on 3 of the trials", "Beyond the axis: 1 "):
        assert note in " ".join(svg_texts)


def test_select_accepts_a_value_or_a_list():
    assert set(GRID.select({"effect": 1, "method": ["ora"]}).metrics["samples"]) == {10, 20}
    assert len(GRID.select({"effect": 1, "method": ["ora"]}).values) == 80


def test_figure_bytes_are_independent_of_rc_params():
    def render_files():
        entry = make_figure_entry("box", metric="relevance", log=True)
        files = render_figure_files(entry, draw_figure(entry, STUDIES), ["png", "svg", "pdf"])
        return {name: content for name, content in files.items() if isinstance(content, bytes)}

    first = render_files()
    with mpl.rc_context({"font.size": 20, "axes.facecolor": "black"}):
        assert render_files() == first
    assert len(first) == 3
    assert b"Date" not in first["figures/box.pdf"]


@pytest.mark.parametrize(
    "kind", ["line", "box", "points", "histogram", "scatter", "dendrogram", "table"]
)
@pytest.mark.parametrize("where", [{"method": "fry"}, {"method": "nobody"}], ids=["NaN", "no rows"])
def test_every_figure_handles_missing_values(kind, where):
    options = {"line": {"metric": "relevance", "x": "b"}, "scatter": {"x": "auc", "y": "relevance"}}
    result = draw_plugin_figure(
        kind, STUDIES, where=where, **options.get(kind, {"metric": "relevance"})
    )
    if kind == "table":
        assert result.tables[""].map(str).to_numpy().tolist() == [["NA"]] * (
            where["method"] == "fry"
        )
    else:
        svg_text = " ".join(extract_svg_texts(result.figure)).lower()
        assert any(phrase in svg_text for phrase in ("no result", "missing", "no value", "lack of"))


def test_default_figure_kind_depends_on_the_tables():
    def get_figure_kinds(tables, *names):
        entries = choose_default_figures({"": make_evaluators(*names)}, tables)
        return [(entry.name, entry.configured.name) for entry in entries]

    assert get_figure_kinds(STUDIES, "relevance") == [("relevance", "box")]
    assert get_figure_kinds(GRID, "auc") == [("auc", "line")]
    assert get_figure_kinds(make_run_tables(({}, {"ora": {"power": A > 50}})), "power") == [
        ("power", "points")
    ]
    many_experiments = make_run_tables(
        *(({"experiment": f"e{n}"}, {"ora": {"auc": A}}) for n in range(30))
    )
    evaluators = {f"e{n}": make_evaluators("auc") for n in range(30)}
    assert len(choose_default_figures(evaluators, many_experiments)) == MAX_FIGURES


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("count, values", [(35, A), (1, A[:1]), (2, ALL_NAN), (2, np.zeros(40))])
def test_default_figures_draw_any_shape(count, values):
    methods = {f"m{n}": {"power": values / 100, "runtime": values} for n in range(count)}
    outputs = Outputs({"": make_evaluators("power", "runtime")}, (), ("svg",))
    results = [result for _, result in draw_figures(outputs, make_run_tables(({}, methods)))]
    assert [len(result.numbers) for result in results] == [count, count]


def test_styles_are_fixed_for_built_ins_stable_for_others_and_distinct():
    def assign_styles(*labels):
        record = MethodRecord("", "", "", "both", False, "")
        return assign_method_styles(
            {m: replace(record, plugin=m.lower().strip("*")) for m in labels}
        )

    assert (
        assign_styles("GSVA", "mine")["GSVA"]
        == assign_styles("ora", "gsva")["gsva"]
        == BUILT_IN_STYLES["gsva"]
    )
    assert assign_styles("mine", "camera*", "camera") == assign_styles("camera", "camera*", "mine")
    all_styles = assign_styles(
        *get_built_in_modules("method"), "camera*", *(f"m{n}" for n in range(20))
    )
    assert len(set(all_styles.values())) == len(all_styles)
    for paper in (
        "gsva ssgsea plage zscore ora camera gsea padog gene",
        "gsva ssgsea n_statistic mst_ks samgs seqgsea roast romer edger_fm deseq_fm ebayes_fm",
        "gsva ora safe gsea gsa padog camera camera* globaltest samgs roast",
    ):
        for part in zip(*assign_styles(*paper.split()).values(), strict=True):
            assert len(set(part)) == len(part)


@pytest.mark.parametrize(
    "text", ["<b>x</b>", "a < b > c", "&amp; &#60; R&D", "# a", "> a", "_a_ b_c *d* `e`", "[a](b)"]
)
def test_escaped_markdown_renders_literally(text):
    assert MarkdownIt().render(escape_markdown(text)) == f"<p>{escape(text)}</p>\n"
