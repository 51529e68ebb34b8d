"""Input errors that would otherwise give plausible but wrong results."""

import numpy as np
import pandas as pd
import pytest

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_dataset, load_ranking
from benchbench.io.study.sets import read_sets
from benchbench.model.audit import Audit
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import OptionError, configure_plugin
from tests.io.example import (
    EXPR,
    GENES,
    GMT,
    SAMPLES,
    SETS,
    TSV,
    assert_matches_example,
    assert_mentions,
    get_audit_ids,
    get_error_message,
    get_expression_frame,
    get_members,
    load_example,
    write_file,
)  # fmt: skip

COUNTS = (EXPR * 40 - 5).astype(int)
DUPLICATED_GENES = pd.DataFrame([[1, 2, 3, 4], [4, 3, 2, 1], [1, 1, 1, 1], [0, 0, 9, 9]], [*"aaab"])
DUPLICATED_GENES.columns = EXPR.columns


def test_samples_are_matched_by_name():
    trial, _ = load_example(samples=SAMPLES.iloc[[1, 0, 3, 2]].reset_index(drop=True))
    assert_matches_example(trial)


def test_sample_in_only_one_file_is_dropped_and_audited():
    trial, audit = load_example(samples=SAMPLES[:3])
    assert (trial.data.n_samples, get_audit_ids(audit, "not in the sample table")) == (3, ["s4"])
    trial, audit = load_example(EXPR.drop(columns="s1"))
    assert (trial.data.n_samples, get_audit_ids(audit, "not in the expression matrix")) == (
        3,
        ["s1"],
    )


def test_misspelled_sample_error_names_both_spellings():
    message = get_error_message(EXPR.rename(columns={"s2": "s_2"}))
    assert "s_2" in message and "s2" in message


def test_samples_never_match_by_position():
    message = get_error_message(EXPR.set_axis([0, 1, 2, 3], axis=1))
    assert_mentions(message, "0, 1, 2, 3", "s1, s2, s3, s4")


def test_conflicting_sample_rows_error_names_both_lines(tmp_path):
    path = write_file(tmp_path, "s.csv", SAMPLES.to_csv(index=False) + "s1,well\n")
    assert_mentions(get_error_message(samples=path), "'s1'", " 2 ", " 6", "'group'")


def test_case_determines_direction():
    assert list(load_example(case="well")[0].data.design.case) == [False, True, False, True]
    assert "--case" in get_error_message(case=None)
    assert "'ill' (2), 'well' (2)" in get_error_message(case="sick")


@pytest.mark.parametrize(
    ("labels", "case"), [([0.0, 1.0] * 2, 0), ([0, 1] * 2, "0"), (["TRUE", "FALSE"] * 2, True)]
)
def test_numeric_and_boolean_group_labels(labels, case):
    assert_matches_example(load_example(samples=SAMPLES.assign(group=labels), case=case)[0])


def test_three_groups_require_control():
    sample_table = SAMPLES.assign(group=["ill", "well", "ill", "None"])
    assert "--control" in get_error_message(samples=sample_table)
    trial, audit = load_example(samples=sample_table, control="None")
    assert (list(trial.data.samples), get_audit_ids(audit, "neither")) == (
        ["s1", "s3", "s4"],
        ["s2"],
    )


def test_group_label_differing_in_case_is_rejected():
    sample_table = SAMPLES.assign(group=["ill", "well", "Ill", "well"])
    assert "'Ill' (s3)" in get_error_message(samples=sample_table, control="well")


def test_unlabelled_sample_is_dropped():
    trial, audit = load_example(samples=SAMPLES.assign(group=["ill", "well", "ill", None]))
    assert (trial.data.n_samples, get_audit_ids(audit, "no group")) == (3, ["s4"])


def test_ambiguous_or_short_cls_is_rejected(tmp_path):
    path = write_file(tmp_path, "s.cls", "4 2 1\n# ill well\n1 0 1 0")
    assert_mentions(get_error_message(samples=path), "s.cls", "1, 0", "'ill'")
    path = write_file(tmp_path, "s.cls", "3 2 1\n# ill well\n0 1 0")
    assert_mentions(get_error_message(samples=path), "s.cls", " 3 ", " 4 ")


def test_blocks():
    def make_paired_inputs(*labels):
        return {"samples": SAMPLES.assign(pair=labels).iloc[::-1], "block": "pair"}

    assert list(load_example(**make_paired_inputs(*"baab"))[0].data.design.blocks) == [1, 0, 0, 1]
    assert get_audit_ids(load_example(**make_paired_inputs(*"aabc"))[1], "alone") == ["s3", "s4"]
    assert_mentions(get_error_message(**make_paired_inputs(*"aabB")), "'b'", "'s3'")
    assert_mentions(get_error_message(**make_paired_inputs(*"aab", None)), "'pair'", "s4")


def test_survival():
    sample_table = SAMPLES.assign(days=[5, np.nan, 7.5, 0], status=["dead", "dead", "alive", "1"])
    read_options = ReadOptions(time="days", event="status")
    data = load_dataset(EXPR, sample_table, read_options, Audit())
    assert list(data.samples) == ["s1", "s3", "s4"]
    assert (list(data.survival.time), list(data.survival.event)) == ([5, 7.5, 0], [1, 0, 1])
    assert "'2'" in get_error_message(
        samples=sample_table.assign(status=[1, 1, 2, 2]), time="days", event="status"
    )


def test_entrez_ids_saved_as_decimals_match(tmp_path):
    path = write_file(tmp_path, "e.tsv", TSV.replace("7157", "7157.0").replace("EGFR", "1e+05"))
    assert get_members(load_example(path, sets={"s": ["7157", 100000]})[0]) == {
        "s": ["7157", "100000"]
    }
    expr = EXPR[:2].set_axis([7157.0, 1956.0])
    assert get_members(load_example(expr, sets={"s": ["1956.0", "07157"]})[0]) == {"s": ["1956"]}


def test_ensembl_versions_are_stripped_only_for_unversioned_sets():
    expr = EXPR[:2].set_axis(["ENSG01.5", "ENSG02.10"])
    assert get_members(load_example(expr, sets={"s": ["ENSG02"]})[0]) == {"s": ["ENSG02"]}
    assert get_members(load_example(expr, sets={"s": ["ENSG02.10"]})[0]) == {"s": ["ENSG02.10"]}


def test_duplicate_genes_require_a_merge_rule():
    message = get_error_message(DUPLICATED_GENES, sets={"s": ["a", "b"]}, scale="log")
    assert_mentions(message, "(a)", "--duplicates", "mean", "median", "max", "sum")
    message = get_error_message(DUPLICATED_GENES, sets={"s": ["a"]}, scale="log", duplicates="sum")
    assert_mentions(message, "--duplicates", "sum", "counts")


@pytest.mark.parametrize(
    ("rule", "scale", "row"),
    [
        ("mean", "log", [2, 2, 2, 2]),
        ("median", "log", [1, 2, 2, 1]),
        ("sum", "counts", [6, 6, 6, 6]),
        ("sum", "linear", np.log2([7, 7, 7, 7])),
    ],
)
def test_merge_rules(rule, scale, row):
    trial, audit = load_example(DUPLICATED_GENES, sets={"s": ["a"]}, scale=scale, duplicates=rule)
    np.testing.assert_array_equal(trial.data.values[0], row)
    assert (list(trial.data.genes), get_audit_ids(audit, "merged")) == (["a", "b"], ["a"])


@pytest.mark.parametrize("rule", ["max", "mean"])
def test_merging_is_invariant_to_row_and_column_order(rule):
    rng = np.random.default_rng(1)
    settings = {"sets": {"s": ["a"]}, "scale": "log", "duplicates": rule}
    rows = {
        tuple(get_expression_frame(load_example(shuffled, **settings)[0]).loc["a", EXPR.columns])
        for shuffled in (
            DUPLICATED_GENES.iloc[rng.permutation(4), rng.permutation(4)] for _ in range(12)
        )
    }
    assert len(rows) == 1
    assert rows < ({(1, 2, 3, 4), (4, 3, 2, 1)} if rule == "max" else {(2, 2, 2, 2), ()})


def test_max_keeps_a_rankings_largest_absolute_value():
    scores = pd.Series([2.0, -3.0, 1.0], [*"aab"])
    trial = load_ranking(scores, {"s": ["a"]}, ReadOptions(duplicates="max"), Audit())
    assert list(trial.data.values[:, 0]) == [-3, 1]


def test_duplicate_set_name_error_names_both_lines(tmp_path):
    path = write_file(tmp_path, "s.gmt", GMT + "\nfirst\tagain\tEGFR\n")
    assert_mentions(get_error_message(sets=path), "'first'", "line 1", "line 4")


def test_gmt_line_with_no_description_keeps_its_first_gene(tmp_path):
    path = write_file(tmp_path, "s.gmt", GMT + "third\tEGFR\tTP53\nR_7157\t7157\tTP53\n")
    trial, audit = load_example(sets=path)
    assert get_members(trial) == SETS | {"third": ["TP53", "EGFR"], "R_7157": ["TP53"]}
    assert get_audit_ids(audit, "kept as a gene") == ["third: EGFR"]
    read_sets(path, audit := Audit())
    assert get_audit_ids(audit, "read as a description") == ["third: EGFR"]


def test_empty_sets_are_kept_in_order():
    assert list(load_example(sets={"z": ["X1"], "y": [], **SETS})[0].sets.sizes) == [0, 0, 3, 2]


@pytest.mark.parametrize("marker", ["", "NA", "NaN", "null", "#N/A"])
def test_missing_value_is_never_zero(tmp_path, marker):
    path = write_file(tmp_path, "e.tsv", TSV.replace("2.375", marker))
    assert_mentions(get_error_message(path), "'007'", "'s2'", "--missing")
    trial, audit = load_example(path, missing="drop")
    assert "007" not in trial.data.genes and get_audit_ids(audit, "missing") == ["007"]
    assert get_expression_frame(load_example(path, missing="median")[0]).loc["007", "s2"] == 2.625


def test_missing_values_in_unused_samples_are_ignored():
    assert_matches_example(load_example(EXPR.assign(s5=np.nan))[0])


def test_median_imputation_preserves_count_scale():
    data = load_example(COUNTS.mask(COUNTS == 10), missing="median")[0].data
    assert (data.scale, list(data.values[0])) == ("counts", [0, 20, 20, 30])


def test_infinite_values_and_empty_samples_are_rejected():
    message = get_error_message(EXPR.replace(0.125, -np.inf), missing="drop")
    assert_mentions(message, "'TP53'", "'s1'", "-inf")
    assert "'s2'" in get_error_message(EXPR.assign(s2=np.nan), missing="median")
    assert_mentions(get_error_message(COUNTS.assign(s2=0)), " 0 ", "s2")


@pytest.mark.parametrize(
    ("expr", "scale"), [(EXPR, "log"), (COUNTS - 1, "log"), (COUNTS, "counts")]
)
def test_scale_is_inferred_and_audited(expr, scale):
    trial, audit = load_example(expr)
    assert trial.data.scale == scale and f"read as {scale}" in str(audit)
    np.testing.assert_array_equal(trial.data.values, expr)


@pytest.mark.parametrize("expr", [EXPR * 7, COUNTS // 10])
def test_ambiguous_scale_must_be_set(expr):
    assert "--scale" in get_error_message(expr)
    data = load_example(expr, scale="linear")[0].data
    assert data.scale == "log"
    np.testing.assert_array_equal(data.values, np.log2(expr + 1))


def test_explicit_scale_is_validated():
    assert_mentions(get_error_message(EXPR - 1, scale="counts"), "-0.875", "--scale")
    assert "1.234" in get_error_message(COUNTS.replace(230, 1.234), scale="counts")
    trial, audit = load_example(COUNTS + 0.25, scale="counts")
    np.testing.assert_array_equal(trial.data.values, COUNTS)
    assert "rounded" in str(audit)


@pytest.mark.parametrize(
    ("ids", "cause"),
    [(["1956", "3845"], "Entrez"), (["Myc", "Egfr"], "letter case")],
)
def test_disjoint_ids_error_shows_examples_of_both(ids, cause):
    message = get_error_message(EXPR[:2].set_axis(["MYC", "EGFR"]), sets={"s": ids})
    assert all(part in message for part in (", ".join(ids), "MYC, EGFR", cause, "--id-map"))


def test_low_id_overlap_is_rejected_except_for_a_small_panel():
    gene_ids = [f"G{number}" for number in range(100)]
    expr = pd.DataFrame(1.5, gene_ids, EXPR.columns)
    message = get_error_message(expr, sets={"s": ["G1", "G2", *range(100)]})
    assert_mentions(message, " 2 ", " 102 ", " 100 ")
    assert list(load_example(expr[:5], sets={"s": gene_ids})[0].sets.sizes) == [5]


def test_id_map_finds_its_columns_and_keeps_unmapped_genes_out_of_sets(tmp_path):
    text = "entrez\tkind\tsymbol\n1.0\tx\tTP53\n2|8\tx\tEGFR\n3\tx\t007\n4\tx\t007\n"
    path = write_file(tmp_path, "map.tsv", text)
    trial, audit = load_example(sets={"s": [1, 2, 3, 4, 7157]}, id_map=path)
    assert (get_members(trial), trial.data.n_genes) == ({"s": ["1", "2"]}, 6)
    assert get_audit_ids(audit, "several new ids") == ["007"]
    assert get_audit_ids(audit, "no new id") == ["7157", "NA", "1-Mar"]


def test_lengths(tmp_path):
    path = write_file(tmp_path, "l.csv", "gene,bases\nEGFR,30\nTP53,10\nother,5\n")
    np.testing.assert_array_equal(
        load_example(lengths=path)[0].data.lengths, [10, *[np.nan] * 4, 30]
    )
    assert_mentions(get_error_message(lengths={"TP53": 0}), "'TP53'", "'0'")


def test_universe_is_every_measured_gene_unless_set(tmp_path):
    assert list(load_example()[0].data.genes) == GENES
    assert load_example(universe="annotated")[0].data.universe == "annotated"
    trial, _ = load_example(universe=write_file(tmp_path, "u.txt", "EGFR\nNA\nother\n"))
    assert (list(trial.data.genes), list(trial.sets.sizes)) == (["NA", "EGFR"], [1, 0])


def test_audit_records_input_counts():
    lines = str(load_example()[1]).splitlines()
    for start in ("genes   6 read", "samples 4 read", "sets    2 read", "samples 2 'ill' (case)"):
        assert any(line.startswith(start) for line in lines)


def test_input_frame_is_not_mutated():
    expr = pd.concat([EXPR, EXPR[:1] + 1]).replace(2.375, np.nan)
    before = expr.copy()
    load_example(expr, missing="median", duplicates="mean", scale="linear")
    pd.testing.assert_frame_equal(expr, before)


def test_files_source_checksum_tracks_file_content(tmp_path):
    write_file(tmp_path, "e.tsv", TSV)
    write_file(tmp_path, "s.gmt", GMT)
    SAMPLES.to_csv(tmp_path / "s.csv")
    options = {"expr": "e.tsv", "samples": "s.csv", "group": "group", "case": "ill"}
    with pytest.raises(OptionError, match="`sets`"):
        configure_plugin(find_plugin("source", "files"), options, tmp_path)
    source = configure_plugin(find_plugin("source", "files"), options | {"sets": "s.gmt"}, tmp_path)
    assert_matches_example(source.call({"audit": Audit(), "variant": {}}))
    checksum = source.call({}, "fetch")
    assert source.call({}, "fetch") == checksum
    write_file(tmp_path, "s.gmt", GMT + "third\tna\tEGFR\n")
    assert source.call({}, "fetch") != checksum


def test_audit_warns_of_implausible_scale():
    def get_scale_notes(expr):
        entries = load_example(expr)[1].entries
        return [entry.text for entry in entries if entry.subject == "values"]

    assert len(get_scale_notes(COUNTS)) == 1
    assert_mentions(get_scale_notes(COUNTS + 20)[1], "--scale", "linear")
    assert_mentions(get_scale_notes(COUNTS - 1)[1], "229", "log")


def test_labels_match_across_unicode_normal_forms():
    sample_table = SAMPLES.assign(group=["l\u00e9s\u00e9", "well", "le\u0301se\u0301", "well"])
    assert_matches_example(load_example(samples=sample_table, case="le\u0301s\u00e9")[0])


ENTREZ = EXPR.set_axis(pd.Index([7157, 1956, 672, 2, 100133941, 29974], name="gene"))
BY_ENTREZ = {"set": ["2", "672", "7157"]}


@pytest.mark.parametrize("rows", [[1, 2, 3, 4, 5, 6], [1, 2, 5, 9, 10, 14], [672, 2, 90, 7, 8, 1]])
def test_row_numbers_are_not_parsed_as_entrez_ids(rows, tmp_path):
    text = ENTREZ.reset_index().set_axis(rows).to_csv()
    trial, _ = load_example(write_file(tmp_path, "x.csv", text), sets=BY_ENTREZ)
    assert list(trial.data.genes) == list(map(str, ENTREZ.index))


def test_row_numbers_under_a_short_header_are_skipped(tmp_path):
    text = ENTREZ.reset_index().set_axis(range(1, 7)).to_csv(sep="\t", index_label=False)
    trial, _ = load_example(write_file(tmp_path, "x.txt", text), sets=BY_ENTREZ)
    assert list(trial.data.genes) == list(map(str, ENTREZ.index))


@pytest.mark.parametrize("extra", [{}, {"entrez": ENTREZ.index}])
def test_entrez_row_names_beside_annotations_stay_the_ids(extra, tmp_path):
    text = ENTREZ.assign(symbol=list("ABCDEF"), **extra).to_csv(index_label="")
    trial, _ = load_example(write_file(tmp_path, "x.csv", text), sets=BY_ENTREZ)
    assert list(trial.data.genes) == list(map(str, ENTREZ.index))


def test_columns_of_test_results_are_not_samples():
    results = dict.fromkeys(["baseMean", "log2FoldChange", "padj", "logFC", "adj.P.Val"], 0.5)
    trial, _ = load_example(EXPR.assign(**results), None)
    assert list(trial.data.samples) == list(EXPR.columns)


def test_counts_without_a_header_are_rejected(tmp_path):
    text = (ENTREZ * 80).astype(int).to_csv(sep="\t", header=False)
    assert "7157, 10, 30" in get_error_message(write_file(tmp_path, "x.txt", text), None, BY_ENTREZ)
