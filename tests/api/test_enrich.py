import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from tests.support import Case

CASE = Case("small", "array")
COUNTS = Case("small", "counts")
GROUPS = {"group": "group", "case": "case"}


def run_command(*arguments):
    command = [sys.executable, "-m", "benchbench", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def run_enrich_command(out, *extra_arguments):
    directory = CASE.directory
    return run_command(
        "enrich", "--expr", directory / "expr.tsv", "--samples", directory / "samples.tsv",
        "--sets", directory / "sets.gmt", "--group", "group", "--case", "case", "--out", out,
        *extra_arguments,
    )  # fmt: skip


def test_command_matches_limma_and_writes_audit(tmp_path):
    process = run_enrich_command(
        tmp_path / "out.tsv", "--method", "camera", "--option", "correlation=estimate"
    )
    assert process.returncode == 0, process.stderr
    table = pd.read_csv(tmp_path / "out.tsv", sep="\t")
    expected = CASE.read_expected("camera_estimated")
    assert list(table.columns[:6]) == ["set", "size", "statistic", "direction", "p_value", "fdr"]
    assert table["set"].tolist() == list(CASE.sets)
    assert table["direction"].tolist() == expected["direction"].str.lower().tolist()
    np.testing.assert_allclose(table["p_value"], expected["p_value"], rtol=1e-6)
    assert "genes" in (tmp_path / "out.tsv.audit.tsv").read_text()


def test_bad_input_exits_with_2_and_no_traceback(tmp_path):
    process = run_enrich_command(tmp_path / "out.tsv", "--method", "camra")
    assert process.returncode == 2
    assert "'camera'" in process.stderr
    assert "Traceback" not in process.stderr
    assert not list(tmp_path.iterdir())


def test_an_input_is_never_overwritten(tmp_path):
    expr = tmp_path / "expr.tsv"
    expr.write_bytes(content := (CASE.directory / "expr.tsv").read_bytes())
    sets = CASE.directory / "sets.gmt"
    process = run_command(
        "score", "--expr", expr, "--sets", sets, "--method", "zscore", "--out", expr
    )
    assert process.returncode == 2
    assert expr.read_bytes() == content


def test_help_imports_no_numerical_library():
    code = "import sys, benchbench.cli.app; print({'numpy', 'pandas', 'numba'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_scores_keep_input_order():
    scores = bb.score(CASE.expr, CASE.sets, method="zscore")
    pd.testing.assert_frame_equal(
        scores,
        CASE.read_expected("zscore"),
        atol=1e-6,
        check_index_type=False,
        check_column_type=False,
    )


@pytest.mark.parametrize("method", ["gsea", "mst_ks", "ssgsea", "fry"])
def test_result_is_invariant_to_input_order_and_core_count(method):
    rng = np.random.default_rng(0)
    shuffled = COUNTS.expr.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    sets = {name: list(rng.permutation(genes)) for name, genes in reversed(COUNTS.sets.items())}
    options = {"method": method, "permutations": 99, **GROUPS}
    first = bb.enrich(COUNTS.expr, COUNTS.samples, COUNTS.sets, jobs=1, **options)
    second = bb.enrich(shuffled, COUNTS.samples[::-1], sets, jobs=2, **options)
    pd.testing.assert_frame_equal(first, second[::-1].reset_index(drop=True), check_exact=True)


def test_seed_0_is_reproducible():
    def compute_p_values(seed):
        table = bb.enrich(CASE.expr, CASE.samples, CASE.sets, method="roast", seed=seed, **GROUPS)
        return table["p_value"].tolist()

    assert compute_p_values(0) == compute_p_values(0) != compute_p_values(1)


def test_sets_outside_the_size_limits_are_in_the_audit():
    sets = {**CASE.sets, "tiny": list(CASE.expr.index[:2]), "absent": ["x", "y"]}
    table = bb.enrich(CASE.expr, CASE.samples, sets, method="ora", **GROUPS)
    assert table["set"].tolist() == list(CASE.sets)
    assert "under 5 measured genes (tiny)" in table.attrs["audit"]
    assert "no measured gene (absent)" in table.attrs["audit"]


def test_genes_without_reads_are_dropped():
    deeper = COUNTS.expr * np.where(COUNTS.design.case, 5, 1)
    silent = pd.DataFrame(0.0, [f"silent{i}" for i in range(20)], deeper.columns)
    sets = {"silent": list(silent.index), "mixed": [*silent.index, *deeper.index[:5]]}
    options = {"method": "fry", "filter": "none", **GROUPS}
    table = bb.enrich(pd.concat([deeper, silent]), COUNTS.samples, sets, **options)
    alone = bb.enrich(deeper, COUNTS.samples, {"mixed": list(deeper.index[:5])}, **options)
    assert table[["set", "size"]].to_numpy().tolist() == [["mixed", 5]]
    assert "20 dropped: no read in any sample" in table.attrs["audit"]
    assert f"{len(deeper)} in the universe" in table.attrs["audit"]
    assert table["p_value"][0] == pytest.approx(alone["p_value"][0])
    assert table.attrs["transform"] == "voom"


def test_ranking_is_rejected_by_method_that_needs_matrix():
    ranking = CASE.read_table("ranks.tsv").iloc[:, 0]
    table = bb.enrich(ranking=ranking, sets=CASE.sets, method="gsea_preranked", keep_order=True)
    np.testing.assert_allclose(
        table["statistic"], CASE.read_expected("gsea_preranked")["statistic"], rtol=1e-6
    )
    with pytest.raises(bb.NotApplicableError, match=r"roast.*ranking"):
        bb.enrich(ranking=ranking, sets=CASE.sets, method="roast")


def test_a_method_may_be_written_as_in_a_config():
    study = CASE.expr, CASE.samples, CASE.sets
    written = bb.enrich(*study, method={"camera": {"correlation": "estimate"}}, **GROUPS)
    plain = bb.enrich(*study, method="camera", correlation="estimate", **GROUPS)
    pd.testing.assert_frame_equal(written, plain)


def test_unknown_collection_error_lists_collections():
    with pytest.raises(bb.InputError, match="kegg_2018"):
        bb.score(CASE.expr, "kegg", method="zscore")


def test_audit_reports_library_sizes_and_all_p_values_of_one():
    study = COUNTS.expr, COUNTS.samples, COUNTS.sets
    audit = bb.enrich(*study, method="ora", threshold=1e-300, **GROUPS).attrs["audit"]
    assert f"library sizes from {COUNTS.expr.sum().min():,.0f}" in audit
    assert "every p-value is 1" in audit
