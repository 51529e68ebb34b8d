import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from benchbench.io.writing.tables import write_audit, write_table
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError

NAMES = ["=1+1", "+cmd", "-2+3", "@SUM(1)", " =1", "<b>x", "-0.5", "007"]
TABLE = pd.DataFrame({"set": NAMES, "=p": [0.1 + 0.2, 1e-300, np.nan, -1 / 3, 1, 2, 3, 4]})


@pytest.mark.parametrize(
    ("name", "separator"), [("t.tsv", "\t"), ("t.CSV", ","), ("t.csv.gz", ",")]
)
def test_text_keeps_full_precision_and_escapes_formulas(tmp_path, name, separator):
    before = TABLE.copy()
    write_table(TABLE, tmp_path / name)
    table = pd.read_csv(tmp_path / name, sep=separator, dtype=str, keep_default_na=False)
    assert list(table["set"]) == ["'" + name for name in NAMES[:5]] + NAMES[5:]
    assert list(table["'=p"][:4]) == ["0.30000000000000004", "1e-300", "NA", repr(-1 / 3)]
    pd.testing.assert_frame_equal(TABLE, before)


def test_workbook_keeps_full_precision_and_has_no_formula(tmp_path):
    write_table(TABLE, tmp_path / "t.xlsx")
    names, values = load_workbook(tmp_path / "t.xlsx").active.columns
    assert [(cell.value, cell.data_type) for cell in names[1:]] == [(name, "s") for name in NAMES]
    assert [cell.value for cell in values[:5]] == ["=p", 0.1 + 0.2, 1e-300, "NA", -1 / 3]
    assert values[0].data_type == "s"


def test_parquet_is_unchanged_and_a_named_index_is_a_column(tmp_path):
    write_table(TABLE.set_index("set"), tmp_path / "new" / "t.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "new" / "t.parquet"), TABLE)


def test_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(InputError, match="16,384"):
        write_table(pd.DataFrame(np.zeros((1, 20_000))), tmp_path / "t.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(InputError, match=tmp_path.name):
        write_table(TABLE, tmp_path)


def test_audit_has_a_row_for_every_id(tmp_path):
    audit = Audit()
    audit.record_dropped("sets", ["=1+1", "b"], "small")
    write_audit(audit, tmp_path / "audit.tsv")
    assert (tmp_path / "audit.tsv").read_text().splitlines() == [
        "subject\tnote\tid",
        "sets\t2 dropped: small\t'=1+1",
        "sets\t2 dropped: small\tb",
    ]


@pytest.mark.parametrize("rows", [5, 5000])
def test_workbook_on_full_disk_raises_oserror_with_file_name(tmp_path, rows):
    """A small workbook fails while writing the archive, a large one in the temporary sheet."""
    pytest.importorskip("resource")
    program = f"""
import resource, openpyxl, pandas
from benchbench.io.writing.tables import write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
try:
    write_table(pandas.DataFrame({{"a": range({rows})}}), "out.xlsx")
except OSError as error:
    print(error.filename)
"""
    process = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert (process.stdout, process.stderr) == (b"out.xlsx\n", b"")
    assert not list(tmp_path.iterdir())
