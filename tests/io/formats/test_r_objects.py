"""Read objects that R wrote."""

import subprocess
from compression import zstd

import numpy as np
import pandas as pd
import pytest

from benchbench.io.formats.r_objects import read_r_expression
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.expression import read_expression
from benchbench.model.errors import InputError
from tests.support import needs_r

pytestmark = needs_r

MATRIX = """
m <- matrix(c(1:5, NA), 3, dimnames = list(c("g1", "g2", "g\\u00e9"), c("s1", "s2")))
"""
BASE_OBJECTS = """
saveRDS(m, "matrix.rds")
saveRDS(as.data.frame(m), "named_rows.rds")
saveRDS(data.frame(id = factor(rownames(m)), m, row.names = NULL), "id_column.rds")
saveRDS(data.frame(id = rownames(m), m, row.names = 3:1), "renumbered.rds")
code <- function(x) x + 1
save(m, code, file = "one.RData", compress = "xz")
twice <- 2 * m
save(m, twice, file = "two.rda")
saveRDS(unname(m), "unnamed.rds")
saveRDS(list(m), "list.rds")
"""
CONTAINERS = """
for (name in c("Biobase", "SummarizedExperiment")) if (!requireNamespace(name)) quit(status = 3)
samples <- data.frame(group = factor(c("b", NA)), age = c(NA, 3L), row.names = colnames(m))
saveRDS(Biobase::ExpressionSet(m, Biobase::AnnotatedDataFrame(samples)), "eset.rds")
make <- SummarizedExperiment::SummarizedExperiment
saveRDS(make(list(counts = m, twice = 2 * m), colData = samples), "se.rds")
ranges <- GenomicRanges::GRanges("1", IRanges::IRanges(1:3, 9, names = rownames(m)))
bare <- m
rownames(bare) <- NULL
saveRDS(make(list(bare), rowRanges = ranges, colData = samples), "ranged.rds")
"""


def run_r_script(script, directory):
    (directory / "make.R").write_text(MATRIX + script)
    process = subprocess.run(["Rscript", "make.R"], cwd=directory, capture_output=True, text=True)
    if process.returncode == 3:
        pytest.skip("needs Bioconductor")
    assert process.returncode == 0, process.stderr
    return directory


@pytest.fixture(scope="module")
def r_directory(tmp_path_factory):
    return run_r_script(BASE_OBJECTS, tmp_path_factory.mktemp("r"))


def assert_matches_matrix(values, factor=1):
    assert list(values.index) == ["g1", "g2", "gé"]
    assert list(values.columns) == ["s1", "s2"]
    np.testing.assert_array_equal(values, factor * np.array([[1, 4], [2, 5], [3, np.nan]]))


@pytest.mark.parametrize(
    "file", ["matrix.rds", "named_rows.rds", "id_column.rds", "renumbered.rds", "one.RData"]
)
def test_matrices_and_data_frames(r_directory, file):
    expression = read_expression(r_directory / file, ReadOptions())
    assert_matches_matrix(pd.DataFrame(expression.values, expression.genes, expression.samples))
    assert expression.sample_table is None


def test_object_is_selected_by_name(r_directory):
    assert_matches_matrix(read_r_expression(r_directory / "two.rda", "twice")[0], 2)
    with pytest.raises(InputError, match=r"'twise'.*'twice'"):
        read_r_expression(r_directory / "two.rda", "twise")


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("two.rda", "m, twice.*--layer"),
        ("unnamed.rds", "rownames"),
        ("list.rds", r"list\.rds.*list \(list\)"),
        ("make.R", r"make\.R.*saveRDS"),
    ],
)
def test_invalid_file_error_names_its_contents(r_directory, file, message):
    with pytest.raises(InputError, match=message):
        read_r_expression(r_directory / file)


@pytest.mark.slow
def test_bioconductor_containers(tmp_path):
    run_r_script(CONTAINERS, tmp_path)
    for file, assay, factor in [("eset", None, 1), ("se", "twice", 2), ("ranged", None, 1)]:
        values, samples = read_r_expression(tmp_path / f"{file}.rds", assay=assay)
        assert_matches_matrix(values, factor)
        assert samples.loc["s1", "group"] == "b"
        assert samples.isna().to_numpy().tolist() == [[False, True], [True, False]]
    with pytest.raises(InputError, match=r"counts, twice.*--layer"):
        read_r_expression(tmp_path / "se.rds")


def test_integer64_in_a_zstd_file(tmp_path):
    # The bytes of 3, -2, 2^40 and NA, as bit64 stores them.
    np.array([3, -2, 2**40, -(2**63)], dtype=np.int64).tofile(tmp_path / "bits")
    script = """m <- matrix(readBin("bits", "double", 4), 2, dimnames = list(1:2, c("a", "b")))
        class(m) <- "integer64"; saveRDS(m, "m.rds", compress = FALSE)"""
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    (path := tmp_path / "zstd.rds").write_bytes(zstd.compress((tmp_path / "m.rds").read_bytes()))
    np.testing.assert_array_equal(read_r_expression(path)[0], [[3, 2**40], [-2, np.nan]])
