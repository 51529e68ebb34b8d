"""Every supported format and dialect loads the same study."""

import bz2
import gzip
import json
import lzma
import subprocess
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_ranking
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import SetCollection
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
    get_members,
    load_example,
    write_file,
)  # fmt: skip
from tests.support import needs_r

ANNOTATED = EXPR.assign(note='a "b", c', entrez=range(6), chr=[*"12345X"])
ROWS = TSV.partition("\n")[2]
DESCRIBED = EXPR.assign(Description="na")[["Description", *EXPR]].to_csv(
    sep="\t", lineterminator="\n"
)
GCT_13 = "#1.3\n6\t4\t1\t1\n" + DESCRIBED.replace("\n", "\ngroup\tna\till\twell\till\twell\n", 1)
SERIES = (
    '!Series_title\t"A study"\n!Sample_geo_accession\t"s1"\t"s2"\t"s3"\t"s4"\n'
    '!Sample_characteristics_ch1\t"group: ill"\t"group: well"\t"age: 3"\t"group: well"\n'
    '!Sample_characteristics_ch1\t"age: 1"\t"age: 2"\t"group: ill"\t""\n'
    f"!series_matrix_table_begin\n{TSV}!series_matrix_table_end\n"
)
MATRICES = {
    "plain.tsv": TSV,
    "commas.CSV": EXPR.to_csv(),
    "quoted.csv": EXPR.to_csv(quoting=1),
    "european.csv": EXPR.to_csv(sep=";", decimal=","),
    "spaces.txt": EXPR.to_csv(sep=" ", index_label=False, quoting=2),
    "short_header.tsv": TSV.removeprefix("gene\t"),
    "short_header_and_annotation.tsv": DESCRIBED.removeprefix("gene\t"),
    "annotated.csv": ANNOTATED.to_csv(),
    "row_numbers.csv": EXPR.reset_index().to_csv(),
    "ids_last.csv": EXPR.assign(gene=GENES).to_csv(index=False),
    "windows.tsv": "\ufeff" + TSV.replace("\n", "\t\r\n") + "\t\t\t\t\t\r\n \r\n",
    "unicode.txt": TSV.encode("utf-16"),
    "western.txt": ("# 37°C\n" + TSV).encode("cp1252"),
    "decimal_commas.txt": EXPR.to_csv(sep="\t", decimal=","),
    "mac.tsv": TSV.replace("\n", "\r"),
    "tab_after_values.tsv": "gene\ts1\ts2\ts3\ts4\n" + ROWS.replace("\n", "\t\n"),
    "titled.tsv": "# made by a program\nMy study\n\n" + TSV,
    "padded.csv": TSV.replace("\t", ", "),
    "totals.tsv": TSV + "Total\t1\t2\t3\t4\n__no_feature\t1\t2\t3\t4\n",
    "packed.tsv.gz": gzip.compress(TSV.encode()),
    "packed.tsv.bz2": bz2.compress(TSV.encode()),
    "packed.tsv.xz": lzma.compress(TSV.encode()),
    "unpacked.tsv.gz": TSV,
    "old.gct": "#1.2\n6\t4\n" + DESCRIBED,
    "new.gct": GCT_13,
    "GSE1_series_matrix.txt": SERIES,
}
SAMPLE_TABLES = {
    "plain.csv": SAMPLES.to_csv(index=False),
    "excel.csv": "sep=;\n" + SAMPLES.to_csv(index=False, sep=";"),
    "reversed.tsv": SAMPLES.iloc[::-1, ::-1].to_csv(sep="\t"),
    "short_header.tsv": "group\ns4\twell\ns1\till\ns2\twell\ns3\till\n",
    "untidy.csv": "My samples\n\nSample , Group,\nS1, ill \nS2,well,\n\nS3,ill\nS4,well\n,,\n",
    "numbers.cls": "4 2 1\n# ill well\n0 1 0 1\n",
    "words.cls": "4 2 1\r\n# well ill\r\nill well ill well\r\n",
    "GSE1_series_matrix.txt": SERIES,
}
PAIRS = [(name, gene) for name, genes in SETS.items() for gene in genes]
COLLECTIONS = {
    "plain.gmt": GMT,
    "padded.GMT": GMT.replace("\n", "\t\t\r\n") + "\n",
    "packed.gmt.gz": gzip.compress(GMT.encode()),
    "library.gmt.txt": GMT,
    "Enrichr_2021.txt": "first\t\tTP53,1.0\t007,1.0\tNA,1.0\t\nsecond\t\t7157\t1-Mar\t\n",
    "unicode.gmt": GMT.encode("utf-16"),
    "plain.json": json.dumps(SETS),
    "msigdb.json": json.dumps({name: {"pmid": "", "geneSymbols": SETS[name]} for name in SETS}),
    "plain.gmx": "first\tsecond\nna\tna\nTP53\t7157\n007\t1-Mar\nNA\n",
    "pairs.tsv": "".join(f"{name}\t{gene}\n" for name, gene in PAIRS),
    "genes_first.csv": "".join(f"{gene},{name}\n" for name, gene in PAIRS),
    "header.csv": "gs_name,weight,gene_symbol\n" + "".join(f"{a},1,{b}\n" for a, b in PAIRS),
}


@pytest.mark.parametrize("name", MATRICES)
def test_text_matrices(tmp_path, name):
    path = write_file(tmp_path, name, MATRICES[name])
    assert_matches_example(load_example(path)[0])
    np.testing.assert_array_equal(load_example(path, None)[0].data.values, EXPR)


@pytest.mark.parametrize("content", [GCT_13, SERIES], ids=["gct", "series"])
def test_embedded_sample_table(tmp_path, content):
    trial, _ = load_example(write_file(tmp_path, "e.txt", content), None, group="group", case="ill")
    assert_matches_example(trial)


@pytest.mark.parametrize("name", SAMPLE_TABLES)
def test_sample_tables(tmp_path, name):
    assert_matches_example(load_example(samples=write_file(tmp_path, name, SAMPLE_TABLES[name]))[0])


@pytest.mark.parametrize("name", COLLECTIONS)
def test_set_files(tmp_path, name):
    assert_matches_example(load_example(sets=write_file(tmp_path, name, COLLECTIONS[name]))[0])


def test_grp_is_one_set_named_after_its_file(tmp_path):
    trial, _ = load_example(sets=write_file(tmp_path, "my.set.grp", "# a comment\nTP53\nNA\n"))
    assert get_members(trial) == {"my.set": ["TP53", "NA"]}


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_binary_tables(tmp_path, suffix):
    paths = [tmp_path / f"{name}.{suffix}" for name in ("expr", "samples")]
    for frame, path in zip((ANNOTATED, SAMPLES), paths, strict=True):
        (frame.to_excel if suffix == "xlsx" else frame.to_parquet)(path)
    assert_matches_example(load_example(*paths)[0])


def test_excel_date_id_keeps_its_display_format(tmp_path):
    EXPR.rename(index={"1-Mar": datetime(2020, 3, 1), "7157": 7157}).to_excel(tmp_path / "e.xlsx")
    trial, audit = load_example(tmp_path / "e.xlsx")
    assert_matches_example(trial)
    assert get_audit_ids(audit, "made dates") == ["1-Mar"]


def test_workbook_error_names_the_worksheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "e.xlsx") as writer:
        pd.DataFrame({"who": ["me"]}).to_excel(writer, sheet_name="Notes")
        EXPR.to_excel(writer, sheet_name="Data")
    assert "'Notes'" in get_error_message(tmp_path / "e.xlsx")


def test_featurecounts_lengths_and_bam_sample_names(tmp_path):
    text = (
        "# Program:featureCounts v2\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta/s1.bam\ta/s2.bam\n"
        "TP53\t1;1\t5;9\t7;20\t+;+\t15\t0\t200\n7157\t2\t1\t30\t-\t30\t4\t5\n"
    )
    data = load_example(write_file(tmp_path, "counts.out", text), SAMPLES[:2])[0].data
    assert (data.scale, data.values.tolist()) == ("counts", [[0, 200], [4, 5]])
    assert (list(data.lengths), list(data.design.case)) == ([15, 30], [True, False])


@pytest.mark.parametrize("layout", ["toarray", "tocsr", "tocsc"])
def test_anndata_in_memory_and_on_disk(tmp_path, layout):
    anndata = pytest.importorskip("anndata")
    from scipy.sparse import csr_matrix

    matrix = getattr(csr_matrix(EXPR.T.to_numpy()), layout)()
    data = anndata.AnnData(matrix, SAMPLES.set_index("sample"), EXPR[[]], layers={"x2": matrix * 2})
    with anndata.settings.override(allow_write_nullable_strings=True):  # pandas 3 has no others
        data.write_h5ad(tmp_path / "e.h5ad")
    for source in (data, tmp_path / "e.h5ad"):
        assert_matches_example(load_example(source, None, group="group", case="ill")[0])
        np.testing.assert_array_equal(load_example(source, layer="x2")[0].data.values, 2 * EXPR)
        assert "x2" in get_error_message(source, layer="counts")


@needs_r
def test_r_files(tmp_path):
    write_file(tmp_path, "e.tsv", TSV)
    script = """t <- read.delim('e.tsv', na.strings = '', colClasses = c(gene = 'character'))
        m <- as.matrix(t[-1]); rownames(m) <- t$gene; other <- m + 1
        saveRDS(m, 'e.rds'); save(m, other, file = 'e.RData')"""
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    assert_matches_example(load_example(tmp_path / "e.rds")[0])
    assert_matches_example(load_example(tmp_path / "e.RData", layer="m")[0])
    assert "--layer" in get_error_message(tmp_path / "e.RData")


@pytest.mark.parametrize(
    "inputs",
    [
        {"expr": ANNOTATED},
        {"expr": EXPR.reset_index()},
        {"expr": EXPR.astype("Float64")},
        {"expr": EXPR.astype(str)},
        {"samples": SAMPLES.set_index("sample").iloc[::-1]},
        {"samples": SAMPLES.astype("category").sort_values("group")},
        {"samples": SAMPLES.set_index("sample")["group"]},
        {"samples": dict(SAMPLES.to_numpy())},
        {"sets": SetCollection.from_dict(SETS)},
        {"sets": {"first": set(SETS["first"]), "second": [7157, "1-Mar"]}},
        {"sets": pd.DataFrame(PAIRS, index=[5, 6, 7, 8, 9])},
    ],
)
def test_objects_in_memory(inputs):
    assert_matches_example(load_example(**inputs)[0])


@pytest.mark.parametrize("head", ["", "ID\tt\n", "# a comment\n", "#gene\tscore\n", "t\n", "\t0\n"])
def test_rankings(tmp_path, head):
    scores = EXPR["s1"] - 2
    path = write_file(tmp_path, "r.rnk", head + scores.to_csv(sep="\t", header=False))
    for source in (path, scores, scores.to_dict(), scores.reset_index().set_axis(range(1, 7))):
        trial = load_ranking(source, SETS, ReadOptions(), Audit())
        assert (trial.data.scale, list(trial.data.genes)) == ("ranking", GENES)
        assert (list(trial.data.values[:, 0]), get_members(trial)) == (list(scores), SETS)


@pytest.mark.parametrize("value", ["", "NA"])
def test_first_ranking_row_with_missing_value_is_not_a_header(tmp_path, value):
    path = write_file(tmp_path, "r.rnk", f"TP53\t{value}\n007\t1.5\nNA\t-2\n")
    with pytest.raises(InputError, match=r"(?s)'TP53'.*--missing"):
        load_ranking(path, SETS, ReadOptions(), Audit())


MALFORMED_MATRICES = {
    "empty": ("e.tsv", "", ["e.tsv: ", "empty"]),
    "no_header": ("e.tsv", ROWS, ["TP53, 0.125", "`gene`"]),
    "short_row": ("e.tsv", TSV.replace("\t2.375", ""), ["e.tsv:4:", " 4 ", " 5 "]),
    "short_header": ("e.tsv", TSV.replace("\ts2", ""), ["e.tsv:1:", " 4 ", " 5 "]),
    "shifted_header": ("e.tsv", TSV.replace("gene\t", "").replace("s4", "s4\t"), ["header"]),
    "stray_quote": ("e.tsv", TSV.replace("007", '"007').replace("NA", 'NA"'), [r"'007\t2.125"]),
    "decimal_comma": ("e.tsv", TSV.replace("2.375", "2,375"), ["'007'", "'s2'", "'2,375'"]),
    "excel_error": ("e.tsv", TSV.replace("2.375", "#DIV/0!"), ["'007'", "'s2'", "'#DIV/0!'"]),
    "duplicate_sample": ("e.tsv", TSV.replace("s2", "s1"), ["'s1'"]),
    "no_byte_order_mark": ("e.tsv", TSV.encode("utf-16-le"), ["UTF-8"]),
    "truncated_gzip": ("e.tsv.gz", gzip.compress(TSV.encode())[:-20], ["truncated"]),
    "wrong_gene_count": ("e.gct", "#1.2\n7\t4\n" + DESCRIBED, ["e.gct:2:", " 7 ", " 6"]),
    "truncated_series": ("e.txt", SERIES[:-60], ["!series_matrix_table_end"]),
}


@pytest.mark.parametrize("case", MALFORMED_MATRICES)
def test_malformed_matrix_error_names_file_and_values(tmp_path, case):
    name, content, expected_parts = MALFORMED_MATRICES[case]
    message = get_error_message(write_file(tmp_path, name, content), None)
    assert_mentions(message.replace(str(tmp_path), ""), name, *expected_parts)
