"""A small example study, and helpers that write and load it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_study
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError

GENES = ["TP53", "7157", "007", "NA", "1-Mar", "EGFR"]
EXPR = pd.DataFrame(np.arange(24).reshape(6, 4) / 4 + 0.125, GENES, ["s1", "s2", "s3", "s4"])
EXPR.index.name = "gene"
SAMPLES = pd.DataFrame({"sample": EXPR.columns, "group": ["ill", "well", "ill", "well"]})
SETS = {"first": ["TP53", "007", "NA"], "second": ["7157", "1-Mar"]}
TSV = EXPR.to_csv(sep="\t", lineterminator="\n")
GMT = "".join("\t".join([name, "a set", *genes]) + "\n" for name, genes in SETS.items())


def write_file(directory, name, content):
    path = Path(directory) / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load_example(expr=EXPR, samples=SAMPLES, sets=SETS, **read_options):
    """Return the trial and audit of the example study, with any input replaced."""
    groups = {} if samples is None else {"group": "group", "case": "ill"}
    audit = Audit()
    return load_study(
        expr, samples, sets, ReadOptions(**{"filter": "none"} | groups | read_options), audit
    ), audit


def get_error_message(*inputs, **read_options):
    with pytest.raises(InputError) as raised:
        load_example(*inputs, **read_options)
    return str(raised.value)


def get_expression_frame(trial):
    return pd.DataFrame(trial.data.values, trial.data.genes, trial.data.samples)


def get_members(trial):
    rows = zip(trial.sets.names, trial.sets, strict=True)
    return {name: list(trial.data.genes[indices]) for name, indices in rows}


def get_audit_ids(audit, substring):
    """Return the ids of the audit entries whose text contains `substring`."""
    return [id_ for entry in audit.entries if substring in entry.text for id_ in entry.ids]


def assert_matches_example(trial):
    assert list(trial.data.genes) == GENES
    assert list(trial.data.samples) == list(EXPR.columns)
    np.testing.assert_array_equal(trial.data.values, EXPR)
    assert list(trial.data.design.case) == [True, False, True, False]
    assert get_members(trial) == SETS


def assert_mentions(message, *parts):
    """Assert that a message contains each parameter name or value in `parts`."""
    assert [part for part in parts if part not in message] == [], message
