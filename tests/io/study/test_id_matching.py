"""Matching of gene ids and sample names that differ between files, and other table layouts."""

import subprocess

import numpy as np
import pandas as pd
import pytest

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_study
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from tests.io.example import (
    EXPR,
    SAMPLES,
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
from tests.support import needs_r

ENSEMBL = [f"ENSG0000000000{number}" for number in range(4)]
COUNTS = pd.DataFrame(np.arange(16).reshape(4, 4) * 50, ENSEMBL, EXPR.columns)
SYMBOLS = ["TP53", "MYC", "MYC", ""]
BY_SYMBOL = {"s": ["TP53", "MYC"]}
TABLES = {
    "human": pd.DataFrame(
        {"ensembl": ENSEMBL, "entrez": ["71", "46", "46", ""], "symbol": SYMBOLS}
    ),
    "mouse": pd.DataFrame({"entrez": ["220", "178"], "symbol": ["Trp53", "Myc"]}),
    "orthologs": pd.DataFrame({"human": ["TP53", "MYC"], "mouse": ["Trp53", "Myc"]}),
    "symbols_human": pd.DataFrame({"symbol": [], "current": []}),
}


def load_with_id_tables(expr, sets, **read_options):
    return load_study(
        expr, None, sets, ReadOptions(**read_options), audit := Audit(), TABLES.get
    ), audit


@pytest.mark.parametrize(
    "expr",
    [
        COUNTS,
        COUNTS.rename(lambda gene: f"{gene}.12"),
        COUNTS.assign(gene_name=SYMBOLS),
        *(
            COUNTS.set_axis([template.format(*ids) for ids in zip(ENSEMBL, SYMBOLS, strict=True)])
            for template in ("{}|{}", "{}.3_{}", "{1}:{0}", "{1} ({0})")
        ),
    ],
)
def test_counts_mapped_to_one_symbol_are_summed(expr):
    trial, audit = load_with_id_tables(expr, BY_SYMBOL)
    assert (get_members(trial), trial.data.n_genes) == (BY_SYMBOL, 3)
    assert list(get_expression_frame(trial).loc["MYC"]) == [600, 700, 800, 900]
    assert (
        get_audit_ids(audit, "by sum") == ["MYC"]
        and len(get_audit_ids(audit, "given new ids")) == 3
    )


def test_file_symbols_take_precedence_over_public_tables():
    trial, audit = load_with_id_tables(COUNTS.assign(symbol=["MYC", "A", "B", "TP53"]), BY_SYMBOL)
    assert get_expression_frame(trial).loc["MYC", "s1"] == 0 and "the column 'symbol'" in str(audit)


def test_probes_default_to_highest_mean():
    settings = {"sets": {"s": ["X"]}, "id_map": {"TP53": "X", "7157": "X"}}
    assert get_expression_frame(load_example(**settings)[0]).loc["X", "s1"] == 1.125
    assert (
        get_expression_frame(load_example(**settings, duplicates="mean")[0]).loc["X", "s1"] == 0.625
    )


def test_duplicated_input_row_is_not_summed():
    with pytest.raises(InputError, match="--duplicates"):
        load_with_id_tables(COUNTS.iloc[[0, 1, 1]], BY_SYMBOL)


@pytest.mark.parametrize("universe", [ENSEMBL[:1], ["TP53"]])
def test_universe_accepts_original_or_mapped_ids(universe):
    assert list(load_with_id_tables(COUNTS + 1, BY_SYMBOL, universe=universe)[0].data.genes) == [
        "TP53"
    ]


def test_cross_species_mapping_requires_orthologs():
    mouse = COUNTS[:2].set_axis(["Trp53", "Myc"])
    assert get_members(load_with_id_tables(mouse, {"s": [178]})[0]) == {"s": ["178"]}
    for sets in (BY_SYMBOL, {"s": [71, 46]}):
        with pytest.raises(InputError, match="--orthologs"):
            load_with_id_tables(mouse, sets)
    assert get_members(load_with_id_tables(mouse, BY_SYMBOL, orthologs=True)[0]) == BY_SYMBOL


def test_gene_ids_that_r_changed_match_one_to_one():
    riken_expr = EXPR[:2].set_axis(["X2310Rik", "Myc"])
    assert get_members(load_example(riken_expr, sets={"s": ["2310Rik"]})[0]) == {"s": ["2310Rik"]}
    expr = EXPR[:3].set_axis(["HLA.A", "A.B", "AC1.1"])
    trial, audit = load_example(expr, sets={"s": ["HLA-A", "A-B", "A@B", "AC1.1", "AC1-1"]})
    assert (get_members(trial), get_audit_ids(audit, "R had")) == (
        {"s": ["HLA-A", "AC1.1"]},
        ["HLA.A = HLA-A"],
    )


@pytest.mark.parametrize(
    "template",
    ["X{}.T", "bam/{}-T.sorted.bam", "{}-TAligned.sortedByCoord.out.bam", "{}-T/quant.sf"],
)
def test_sample_names_match_despite_pipeline_affixes(template):
    sample_table = SAMPLES.assign(sample=["1-T", "2-T", "3-T", "4-T"])
    trial, audit = load_example(
        EXPR.set_axis([template.format(n) for n in (2, 1, 3, 4)], axis=1), sample_table
    )
    assert list(trial.data.design.case) == [False, True, True, False]
    assert get_audit_ids(audit, "had changed")[0] == f"{template.format(2)} = 2-T"


def test_ambiguous_sample_names_are_rejected():
    sample_table = SAMPLES.assign(sample=["a+", "a-", "b+", "b-"])
    assert "a+, a-, b+, b-" in get_error_message(
        EXPR.set_axis(["a.", "a..1", "b.", "b..1"], axis=1), sample_table
    )


def test_per_lane_sample_rows_are_merged():
    lanes = pd.concat([SAMPLES.assign(lane=1), SAMPLES.assign(lane=2)], ignore_index=True)
    assert_matches_example(load_example(samples=lanes)[0])
    assert "'lane'" in get_error_message(samples=lanes, block="lane")


def test_samples_in_rows():
    assert_matches_example(load_example(EXPR.T)[0])
    assert "--samples-in-rows" in get_error_message(EXPR.T, None)
    np.testing.assert_array_equal(
        load_example(EXPR.T, None, samples_in_rows=True)[0].data.values, EXPR
    )


@pytest.mark.parametrize("samples", [None, SAMPLES])
def test_symbol_counts_without_a_header_are_rejected(tmp_path, samples):
    path = write_file(tmp_path, "x.txt", "STAT1\t953\t1024\nIRF7\t1449\t1628\n")
    assert "STAT1, 953, 1024" in get_error_message(path, samples, {"s": ["IRF7"]})


def test_numeric_sample_names_are_accepted(tmp_path):
    text = EXPR.set_axis([11, 12, 13, 14], axis=1).to_csv(index_label="protein")
    trial, _ = load_example(
        write_file(tmp_path, "x.csv", text), SAMPLES.assign(sample=[11, 12, 13, 14])
    )
    np.testing.assert_array_equal(trial.data.values, EXPR)


def test_quantifier_table_is_one_sample(tmp_path):
    text = "Name\tLength\tEffectiveLength\tTPM\tNumReads\nTP53\t9\t8\t3\t50\nMYC\t9\t8\t7\t90\n"
    path = write_file(tmp_path, "liver.sf", text)
    assert get_expression_frame(load_example(path, None, BY_SYMBOL)[0]).to_dict() == {
        "liver": {"TP53": 2, "MYC": 3}
    }
    assert_mentions(get_error_message(path, None, BY_SYMBOL, scale="counts"), "salmon", "--scale")


def test_legacy_summary_rows_and_missing_ids_are_dropped(tmp_path):
    rows = "".join(f"{name}\t1\t2\t3\t4\n" for name in ("no_feature", "ambiguous", "#N/A"))
    assert_matches_example(load_example(write_file(tmp_path, "x.tsv", TSV + rows))[0])


def test_ambiguous_comma_requires_decimal(tmp_path):
    path = write_file(tmp_path, "x.tsv", "gene\ta\tb\nTP53\t1,234\t5\nMYC\t7\t12,000\n")
    assert "--decimal" in get_error_message(path, None, BY_SYMBOL)
    for decimal, first in (("point", 1234), ("comma", 1.234)):
        assert load_example(path, None, BY_SYMBOL, decimal=decimal)[0].data.values[0, 0] == first


@pytest.mark.parametrize("name", ["lésé", "µ", "37°C", "Müller", "a–b", "±"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_tiny_files_in_each_encoding(tmp_path, name, encoding):
    path = write_file(tmp_path, "s.gmt", f"{name}\t\tTP53\n".encode(encoding))
    assert get_members(load_example(sets=path)[0]) == {name: ["TP53"]}


ENTREZ = ["7157", "1956", "672", "2", "29974", "10"]
BY_ENTREZ = {"s": ["2", "672", "7157", "999"]}


@pytest.mark.parametrize("rows", [[5, 4, 3, 2, 1, 6], [700, 2, 900, 672, 8, 10]])
def test_row_numbers_of_sorted_or_filtered_frame_are_ignored(tmp_path, rows):
    frame = EXPR.assign(entrez=list(map(int, ENTREZ))).set_axis(rows)
    frame.to_parquet(tmp_path / "x.parquet")
    for source in (frame, tmp_path / "x.parquet"):
        assert list(load_example(source, sets=BY_ENTREZ)[0].data.genes) == ENTREZ
    symbols = frame.drop(columns="entrez").assign(symbol=list("ABCDEF"))
    assert "gene symbols" in get_error_message(symbols, sets=BY_ENTREZ)


@pytest.mark.parametrize("order", [["id", "symbol"], ["symbol", "id"]])
def test_named_row_number_column_is_ignored(order):
    frame = COUNTS[:2].assign(id=[2, 1], symbol=["TP53", "MYC"]).set_index(order[0])
    assert list(load_with_id_tables(frame, {"s": [1, 71, 46]})[0].data.genes) == ["71", "46"]


def test_row_numbers_without_ids_are_rejected():
    message = get_error_message(EXPR.set_axis([5, 4, 3, 2, 1, 6]), sets=BY_ENTREZ)
    assert_mentions(message, "5, 4, 3, 2, 1", "`gene`")


def test_out_of_range_values_and_duplicate_samples_are_rejected():
    assert_mentions(get_error_message(EXPR.replace(0.125, 1e200)), "'TP53'", "'s1'", "1e+200")
    expr = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 4)), columns=EXPR.columns)
    assert "(s1 = s3)" in get_error_message(expr.assign(s3=expr["s1"]), sets={"s": [1]})
    assert (
        load_example(expr.assign(s3=expr["s1"].to_numpy()[::-1]), sets={"s": [1]})[0].data.n_samples
        == 4
    )


def test_legacy_h5ad_layout(tmp_path):
    pytest.importorskip("anndata")
    import h5py

    with h5py.File(tmp_path / "old.h5ad", "w") as file:
        file["X"] = EXPR.T.to_numpy()
        file["obs"] = np.array(
            [*map(tuple, SAMPLES.to_numpy())], [("index", "S9"), ("group", "S9")]
        )
        file["var"] = np.array([(gene,) for gene in EXPR.index], [("index", "S9")])
    assert_matches_example(load_example(tmp_path / "old.h5ad", None, group="group", case="ill")[0])


@needs_r
@pytest.mark.slow
def test_r_containers(tmp_path):
    write_file(tmp_path, "e.tsv", TSV)
    script = """for (name in c('edgeR', 'SummarizedExperiment'))
            if (!requireNamespace(name)) quit(status = 3)
        t <- read.delim('e.tsv', na.strings = '', colClasses = c(gene = 'character'))
        m <- as.matrix(t[-1]); rownames(m) <- t$gene; group <- c('ill', 'well', 'ill', 'well')
        saveRDS(edgeR::DGEList(m, group = group), 'dge.rds')
        saveRDS(new('EList', list(E = m, targets = data.frame(group))), 'elist.rds')
        saveRDS(Matrix::Matrix(m, sparse = TRUE), 'sparse.rds')
        d <- data.frame(entrez = c(7157, 1956, 672, 2, 29974, 10), t[-1])
        saveRDS(d[c(2, 1, 3), ], 'sorted.rds')
        suppressMessages(library(SummarizedExperiment))
        setClass('DESeqDataSet', contains = 'SummarizedExperiment')
        both <- SummarizedExperiment(list(mu = m + 1, counts = m), colData = data.frame(group))
        saveRDS(new('DESeqDataSet', both), 'dds.rds')
        sets <- list(first = c('TP53', '007', 'NA'), second = c('7157', '1-Mar'))
        save(sets, m, file = 'sets.rda')"""
    process = subprocess.run(["Rscript", "-e", script], cwd=tmp_path)
    if process.returncode == 3:
        pytest.skip("needs Bioconductor")
    for name in ("dge.rds", "elist.rds", "dds.rds"):
        assert_matches_example(load_example(tmp_path / name, None, group="group", case="ill")[0])
    assert_matches_example(load_example(tmp_path / "sparse.rds", sets=tmp_path / "sets.rda")[0])
    genes = load_example(tmp_path / "sorted.rds", sets=BY_ENTREZ)[0].data.genes
    assert list(genes) == ["1956", "7157", "672"]


def test_protein_group_is_matched_by_its_leading_id():
    expr = EXPR.set_axis(["A;B", "C; D", "E;F", "G", "-", "-"])
    trial, _ = load_example(expr, sets={"s": ["A", "C", "D", "E;F"]})
    assert (list(trial.data.genes), get_members(trial)) == (
        ["A", "C", "E;F", "G"],
        {"s": ["A", "C", "E;F"]},
    )
    trial, _ = load_example(expr, sets={"s": ["X", "Y"]}, id_map={"A": "X", "G": "Y"})
    assert get_members(trial) == {"s": ["X", "Y"]}
