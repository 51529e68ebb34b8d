"""Oversized and corrupt files give a valid result or an `InputError`, and never run code."""

import gzip
import io
import pickle
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_ranking
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.utils import memory
from tests.io.example import EXPR, SETS, TSV, get_error_message, load_example, write_file
from tests.io.formats.test_formats import COLLECTIONS, MATRICES, SAMPLE_TABLES

FRAGMENTS = [
    *(character.encode() for character in '\t\n\r ,;"#!-.0eé|\0'),
    *(b"", b"\xff", b"NA", b"1e999", b"9" * 30, b"\n\n", b"\t\t", b"s1", b"gene", b"TP53"),
]
EDITS = st.lists(
    st.tuples(
        st.sampled_from(range(1000)),
        st.sampled_from([0, 0, 1, 1, 3, 20, 10**6]),
        st.sampled_from(FRAGMENTS),
    ),
    min_size=1,
    max_size=4,
)


@cache
def get_valid_files(role):
    if role == "binary":
        workbook = io.BytesIO()
        EXPR.to_excel(workbook)
        return {"e.xlsx": workbook.getvalue(), "e.parquet": EXPR.to_parquet()}
    pairs = {"t.tsv": "gene\tlength\nTP53\t7157\n007\t20\nEGFR\t1.5\n"}
    return {"expr": MATRICES, "samples": SAMPLE_TABLES, "sets": COLLECTIONS}.get(role, pairs)


def apply_edits(content, edits):
    content = content.encode() if isinstance(content, str) else content
    for position, length, fragment in edits:
        start = position * len(content) // 1000
        content = content[:start] + fragment + content[start + length :]
    return content


def read_input(role, path, **read_options):
    if role == "ranking":
        return load_ranking(path, SETS, ReadOptions(**read_options), Audit())
    return load_example(**{"expr" if role == "binary" else role: path}, **read_options)[0]


@pytest.mark.parametrize(
    "role", ["expr", "binary", "samples", "sets", "ranking", "id_map", "lengths", "universe"]
)
@given(data=st.data(), edits=EDITS, lenient=st.booleans())
def test_corrupt_files_give_valid_result_or_input_error(role, data, edits, lenient):
    name = data.draw(st.sampled_from(sorted(get_valid_files(role))))
    read_options = {"missing": "drop", "duplicates": "max", "scale": "log"} if lenient else {}
    with tempfile.TemporaryDirectory() as directory, suppress(InputError):
        path = write_file(directory, name, apply_edits(get_valid_files(role)[name], edits))
        result = read_input(role, path, **read_options).data
        assert result.values.size and np.isfinite(result.values).all()
        assert len(set(result.genes) - {""}) == result.n_genes
        assert len(set(result.samples) - {""}) == result.n_samples


def write_compressed_zeros(path):
    path.write_bytes(gzip.compress(b"0" * 10_000_000) * 30)


def write_compressed_workbook(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 101_000_000)


def write_sparse_workbook(path):
    from openpyxl import Workbook

    workbook = Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save(path)


def write_oversized_h5ad(path):
    import h5py

    with h5py.File(path, "w") as file:
        file.attrs["encoding-type"] = "anndata"
        for name in ("X", "obs", "var"):
            file.create_group(name).create_dataset("values", (10**13,), "f4", chunks=(100,))


def write_wide_table(path):
    path.write_text("a\t" * 300_000 + "\n1\t2\n")


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.slow
def test_oversized_files_are_rejected_within_resource_limits(tmp_path):
    pytest.importorskip("anndata")
    cases = {
        "zeros.tsv.gz": (write_compressed_zeros, "200 times"),
        "zeros.rds": (write_compressed_zeros, "200 times"),
        "packed.xlsx": (write_compressed_workbook, "200 times"),
        "far.xlsx": (write_sparse_workbook, "16,384"),
        "vast.h5ad": (write_oversized_h5ad, " GB"),
        "wide.tsv": (write_wide_table, "200,000"),
    }
    for name, (write, _) in cases.items():
        write(tmp_path / name)
    script = """if True:
        import resource, sys
        from benchbench.io.study.expression import read_expression
        from benchbench.io.read_options import ReadOptions
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        for path in sys.argv[1:]:
            try:
                read_expression(path, ReadOptions())
            except ValueError as error:
                print(error)
    """
    command = [sys.executable, "-c", script, *(tmp_path / name for name in cases)]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for message, (_, limit) in zip(messages.splitlines(), cases.values(), strict=True):
        assert limit in message


def test_expansion_is_limited(tmp_path):
    write_compressed_zeros(tmp_path / "e.tsv.gz")
    assert "200 times" in get_error_message(tmp_path / "e.tsv.gz")


def test_matrix_larger_than_available_memory_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "get_available_memory", lambda: 10**6)
    assert load_example(write_file(tmp_path, "small.tsv", TSV))[0].data.n_genes == 6
    large = write_file(tmp_path, "large.tsv", TSV + "a\t1\t2\t3\t4\n" * 200_000)
    for source in (large, pd.DataFrame(np.zeros((1000, 1000)))):
        assert "0.00 GB" in get_error_message(source)


class PickleCanary:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("suffix", ["pkl", "npy", "h5ad", "parquet", "xlsx", "rds", "tsv.gz"])
def test_a_pickle_is_never_loaded(tmp_path, suffix):
    path = write_file(tmp_path, f"e.{suffix}", pickle.dumps(PickleCanary(tmp_path / "ran")))
    assert path.name in get_error_message(path)
    assert not (tmp_path / "ran").exists()


def test_missing_file_and_directory_are_rejected(tmp_path):
    assert "none.tsv" in get_error_message(tmp_path / "none.tsv")
    assert str(tmp_path) in get_error_message(sets=tmp_path)
