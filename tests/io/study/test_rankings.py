"""Rankings, differential expression tables and gene lists."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom, norm

import benchbench as bb
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_ranking
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from tests.io.example import write_file

GENES = ["A", "B", "C"]
CHANGE, P, STAT = [1.0, -2.0, 0.5], [0.01, 0.001, 1.0], [3.0, -4.0, 0.25]
SIGNED_P = [2, -3, 0]


def load_ranking_values(source, rank_by=None, kind=None):
    data = load_ranking(source, {"s": GENES}, ReadOptions(), Audit(), None, rank_by, kind).data
    assert list(data.genes) == GENES
    return list(data.values[:, 0])


def make_result_table(headers, **columns):
    return pd.DataFrame(dict.fromkeys(headers.split(), 0.5) | columns, GENES)


DESEQ2 = make_result_table("baseMean lfcSE padj", log2FoldChange=CHANGE, stat=STAT, pvalue=P)
EDGER = make_result_table("logCPM FDR", logFC=CHANGE, F=[9, 16, 0.0625], PValue=P)
SEURAT = make_result_table("pct.1 pct.2 p_val_adj", avg_log2FC=CHANGE, p_val=P)


@pytest.mark.parametrize(
    ("table", "rank_by", "expected"),
    [
        (DESEQ2, None, STAT),
        (DESEQ2.reindex([*GENES, "untested"]), None, STAT),
        (DESEQ2.rename(columns=str.upper), None, STAT),
        (DESEQ2, "log2FoldChange", CHANGE),
        (make_result_table("logFC AveExpr P.Value adj.P.Val B", t=STAT), None, STAT),
        (
            make_result_table("logfoldchanges pvals pvals_adj", names=GENES, scores=STAT).set_axis(
                [0, 1, 2]
            ),
            None,
            STAT,
        ),
        (EDGER, "F", STAT),
        (EDGER, "PValue", SIGNED_P),
        (SEURAT.assign(cluster=1, gene=GENES).set_axis(["A.1", "B", "C"]), "p_val", SIGNED_P),
        (make_result_table("other", mine=STAT), "mine", STAT),
        (pd.DataFrame({"gene": GENES, "t": STAT}, [4, 9, 2]), None, STAT),
    ],
)
def test_tables_of_results(tmp_path, table, rank_by, expected):
    for source in (table, write_file(tmp_path, "r.csv", table.to_csv())):
        assert load_ranking_values(source, rank_by) == pytest.approx(expected)


@pytest.mark.parametrize("table", [EDGER, SEURAT, make_result_table("other", mine=STAT)])
def test_table_without_signed_statistic_requires_rank_by(table):
    with pytest.raises(InputError, match="--rank-by"):
        load_ranking_values(table)


def test_table_with_several_comparisons_is_rejected():
    with pytest.raises(InputError, match=r"'cluster'.*0, 1"):
        load_ranking_values(SEURAT.assign(cluster=[0, 0, 1]), "p_val")


def test_infinite_values_are_clipped_and_na_ids_dropped(tmp_path):
    path = write_file(tmp_path, "r.rnk", "A\tInf\nB\t-Inf\nNA\t9\nC\t-2\nNA\t1\n")
    assert load_ranking_values(path) == [2.02, -2.02, -2]
    assert load_ranking_values(EDGER.assign(PValue=[0, 0.001, 1]), "PValue") == pytest.approx(
        [3.03, -3, 0]
    )


@pytest.mark.parametrize("value", ["#DIV/0!", "about 1.5"])
def test_first_row_with_invalid_value_is_not_a_header(tmp_path, value):
    with pytest.raises(InputError, match=f"'A'.*{value}"):
        load_ranking_values(write_file(tmp_path, "r.rnk", f"A\t{value}\nB\t-1\nC\t2\n"))


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (P, "p_value", [2, 3, 0]),
        ([2, 0.25, 1], "fold_change", [1, -2, 0]),
        ([1, 3, 2], "place", norm.ppf([0.75, 0.25, 0.5])),
        ([5, 0, 2], "score", [5, 0, 2]),
    ],
)
def test_unsigned_ranking_requires_ranking_kind(values, kind, expected):
    with pytest.raises(InputError, match="--ranking-kind"):
        load_ranking_values(pd.Series(values, GENES))
    assert load_ranking_values(pd.Series(values, GENES), kind=kind) == pytest.approx(expected)


UNIVERSE = [f"g{number}" for number in range(60)]
SETS = {"hit": UNIVERSE[:8], "missed": UNIVERSE[9:20]}
EXPECTED = [hypergeom.sf(7, 60, 8, 10), hypergeom.sf(0, 60, 11, 10)]


def test_ora_on_a_list(tmp_path):
    path = write_file(tmp_path, "g.txt", "\n".join(["Gene", *UNIVERSE[:10], "g0", "unmeasured"]))
    from_r = write_file(tmp_path, "g.csv", pd.DataFrame({"x": UNIVERSE[:10]}).to_csv())
    for inputs in ({"genes": from_r}, {"ranking": path}, {"genes": set(UNIVERSE[:10])}):
        table = bb.enrich(sets=SETS, method="ora", universe=UNIVERSE, **inputs)
        assert list(table["p_value"]) == pytest.approx(EXPECTED)
        with pytest.raises(InputError, match="--universe"):
            bb.enrich(sets=SETS, method="ora", **inputs)
    with pytest.raises(InputError, match=r"cerno.*\bora\b"):
        bb.enrich(genes=path, sets=SETS, method="cerno", universe=UNIVERSE)


def test_ora_on_the_significant_rows():
    padj = [0.04] * 10 + [0.9] * 50 + [np.nan]
    table = pd.DataFrame(dict.fromkeys(DESEQ2, 1.0) | {"padj": padj}, [*UNIVERSE, "untested"])
    table["pvalue"] = table["padj"]
    for inputs in ({"genes": table}, {"genes": table[:10], "universe": UNIVERSE}):
        assert list(bb.enrich(sets=SETS, method="ora", **inputs)["p_value"]) == pytest.approx(
            EXPECTED
        )
    assert set(bb.enrich(genes=table, sets=SETS, method="ora", threshold=0.01)["p_value"]) == {1}
    with pytest.raises(InputError, match="--universe"):
        bb.enrich(genes=table[:10], sets=SETS, method="ora")


Z_SCORES = pd.Series(np.random.default_rng(0).normal(size=200), [f"g{i}" for i in range(200)])
# Convergence error makes a few likelihood ratios slightly negative.
LIKELIHOOD_RATIOS = (Z_SCORES**2).mask(Z_SCORES.abs() < 0.1, -0.01)


def load_large_ranking(source, rank_by=None, kind=None):
    return load_ranking(source, SETS, ReadOptions(), Audit(), None, rank_by, kind).data.values[:, 0]


@pytest.mark.parametrize("statistic", [LIKELIHOOD_RATIOS, -Z_SCORES, Z_SCORES.to_numpy()[::-1]])
def test_statistic_must_have_the_sign_of_the_fold_change(statistic):
    table = pd.DataFrame(
        dict.fromkeys(DESEQ2, 0.01) | {"log2FoldChange": Z_SCORES, "stat": statistic}
    )
    other_table = pd.DataFrame({"log2(fold_change)": Z_SCORES, "stat": statistic})
    for source in (table, other_table):
        with pytest.raises(InputError, match=r"'stat'.*--rank-by.*--ranking-kind"):
            load_large_ranking(source, "stat")
    assert load_large_ranking(table, "pvalue") == pytest.approx(2 * np.sign(Z_SCORES.to_numpy()))
    assert list(load_large_ranking(table, kind="score")) == pytest.approx(list(statistic))


@pytest.mark.parametrize(
    "values", [LIKELIHOOD_RATIOS, -LIKELIHOOD_RATIOS, (Z_SCORES**2).shift(1, fill_value=-30)]
)
def test_few_or_tiny_values_of_one_sign_do_not_make_a_ranking_signed(values):
    with pytest.raises(InputError, match="--ranking-kind"):
        load_large_ranking(values)


def test_skewed_signed_ranking_is_accepted():
    assert load_large_ranking(Z_SCORES + 1) == pytest.approx(Z_SCORES.to_numpy() + 1)
    table = pd.DataFrame({"logFC": Z_SCORES + 1.8, "t": Z_SCORES + 1.8})
    assert load_large_ranking(table, "t") == pytest.approx(table["t"].to_numpy())


@pytest.mark.parametrize("header", ["hgnc_symbol", "Gene names", "gene_short_name"])
def test_own_symbol_column_is_used_without_its_placeholders(header):
    table = pd.DataFrame({"test_id": list("VWXYZ"), header: ["A", "B;D", "-", "-", "C,E"]})
    table["t"] = [1, -2, 3, -4, 5]
    data = load_ranking(table, {"s": GENES}, ReadOptions(), Audit()).data
    assert list(data.genes) == ["A", "B", "X (unmapped)", "Y (unmapped)", "C"]
