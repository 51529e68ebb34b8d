"""Set members that are measured under another symbol."""

import pandas as pd
import pytest

from benchbench.catalogues.gene_tables import load_id_table
from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_study
from benchbench.model.audit import Audit
from benchbench.model.errors import UnavailableError
from tests.io.example import EXPR, get_members
from tests.support import needs_shared

CURRENT_SYMBOLS = {"OLD1": "NEW1", "OLD2": "NEW2", "SHARED": ""} | {
    symbol: symbol for symbol in ("NEW1", "NEW2", "TP53")
}
TABLES = {"symbols_human": pd.DataFrame(CURRENT_SYMBOLS.items(), columns=["symbol", "current"])}


def match_members(genes, members, id_tables=TABLES.get, expr=EXPR, **read_options):
    expr = expr[: len(genes) + 1].set_axis(["TP53", *genes])
    sets = {"other": ["TP53"], "s": members}
    trial = load_study(expr, None, sets, ReadOptions(**read_options), Audit(), id_tables)
    return get_members(trial)["s"]


@pytest.mark.parametrize(
    ("genes", "members", "expected"),
    [
        (["NEW1", "OLD2"], ["OLD1", "NEW2"], ["NEW1", "OLD2"]),
        (["NEW1"], ["OLD1", "NEW1"], ["NEW1"]),
        (["NEW1", "OLD1"], ["OLD1"], ["OLD1"]),
        (["NEW1"], ["SHARED", "NEW2"], []),
        (["NEW1"], ["OLD1", "YAL001C", "YAL002W"], []),
    ],
)
def test_only_unambiguous_symbols_are_matched(genes, members, expected):
    assert match_members(genes, members) == expected


def test_dropped_gene_is_not_replaced_by_another():
    expr = EXPR.mask(EXPR.iloc[1, 0] == EXPR)
    assert match_members(["OLD1", "NEW1"], ["OLD1"], expr=expr, missing="drop") == []


def test_unavailable_table(caplog):
    def raise_unavailable(name):
        raise UnavailableError("no connection")

    inputs = ["NEW1", "NEW2"], ["OLD1", "NEW2"], raise_unavailable
    assert (match_members(*inputs, previous_symbols=False), caplog.text) == (["NEW2"], "")
    assert match_members(*inputs) == ["NEW2"] and "--previous-symbols" in caplog.text
    with pytest.raises(UnavailableError, match="--previous-symbols"):
        match_members(*inputs, previous_symbols=True)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize(
    ("genes", "members"),
    [
        (["ATP5F1B", "FIRRM", "SEPTIN2", "EPRS1"], ["ATP5B", "C1orf112", "SEPT2", "QARS"]),
        (["H2ax", "Tent5c", "Exosc10", "Atg5"], ["H2afx", "Fam46c", "p38", "Ap2"]),
    ],
)
def test_public_tables_omit_shared_aliases(genes, members):
    assert match_members(genes, members, load_id_table) == genes[:2]
