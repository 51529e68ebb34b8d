"""Normalise identifiers as strings, infer their type, and format them for error messages."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from benchbench.model.arrays import Ids
from benchbench.model.errors import format_examples

MISSING_VALUE_MARKERS = frozenset(
    {"", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
)
# What Cuffdiff, NCBI, Affymetrix and GTF tools write in place of an id.
ID_PLACEHOLDERS = frozenset({"-", "--", "---", "–", "—", ".", "?"})

VERSIONED_ENSEMBL_IDS = "Ensembl ids with versions"

_INTEGER_AS_FLOAT = re.compile(r"([1-9]\d*|0)\.0+|[1-9](\.\d+)?e\+\d\d")
_ID_TYPE_PATTERNS = {
    "Entrez ids": r"\d+",
    VERSIONED_ENSEMBL_IDS: r"ENS[A-Z]*\d+\.\d+(_PAR_Y)?",
    "Ensembl ids": r"ENS[A-Z]*\d+",
    "probe ids": r".*_at|ILMN_\d+|A_\d+_P\d+",
    "ids with a prefix": r"[A-Za-z]+:.+",
    "gene symbols": r"[A-Za-z][\w.-]*",
}


def as_text(value: Any) -> str:
    """Return a table value as a trimmed, NFC-normalised string; empty if it is missing."""
    if isinstance(value, str):
        text = value.strip()
        if text.startswith('"') and text.endswith('"'):
            text = text[1:-1].strip()
        return unicodedata.normalize("NFC", text)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return str(value)


def as_id(value: Any) -> str:
    """Return `as_text(value)`, with integers stored as floats (7157.0, 1e+05) restored."""
    if isinstance(value, date) and value is not pd.NaT:
        return f"{value.day}-{value:%b}"
    text = as_text(value)
    if _INTEGER_AS_FLOAT.fullmatch(text):
        return str(round(float(text))) if "e" in text else text.partition(".")[0]
    return text


def clean_ids(values: Any) -> Ids:
    """Apply `as_id` to an array, Index or Series, with a fast path for ids that are clean."""
    ids = np.asarray(values, dtype=object)
    if are_clean(items := ids.tolist()):
        return ids
    if set(map(type, items)) == {int}:
        codes, unique_ids = pd.factorize(np.asarray(values))
        return np.array(list(map(str, unique_ids.tolist())), dtype=object)[codes]
    return np.array([as_id(item) for item in items], dtype=object)


def are_clean(items: list[Any], forbidden: Iterable[str] = ()) -> bool:
    """Return whether `as_id` would change no item, and none contains a `forbidden` substring.

    In `forbidden`, `|` matches the end of an id.
    """
    try:
        joined = "|".join(items) + "|"
    except TypeError:
        return False
    return (
        joined.isascii()
        # Searching for one character is many times faster than searching for two.
        and not any(
            substring[0] in joined and substring in joined
            for substring in (*' "\t\n\r', *forbidden)
        )
        and not ("." in joined and re.search(r"\.0+\|", joined))
        and not ("+" in joined and "e+" in joined)
    )


def strip_version(id_: str) -> str:
    """Remove the version of an Ensembl id: ENSG00000141510.18 becomes ENSG00000141510."""
    return (
        id_.partition(".")[0]
        if re.fullmatch(_ID_TYPE_PATTERNS[VERSIONED_ENSEMBL_IDS], id_)
        else id_
    )


def get_leading_id(id_: str) -> str:
    """Return the first id of a protein group: P04637;Q9H3D4 becomes P04637."""
    return id_.lstrip("; ").partition(";")[0].rstrip() or id_


def make_r_name(name: str) -> str:
    """Return a name as R's `make.names` would change it: 1-T becomes X1.T."""
    return ("X" if name[:1].isdigit() else "") + re.sub(r"[^\w.]", ".", name)


def format_id_comparison(*id_lists: tuple[str, Iterable[str]]) -> str:
    """Format the first few ids of each labelled list, one list per line."""
    width = max(len(label) for label, _ in id_lists) + 1
    return (
        "".join(f"\n  {label + ':':<{width}} {format_examples(ids)}" for label, ids in id_lists)
        + "\n"
    )


def infer_id_type(ids: Ids) -> str | None:
    """Return the id type that matches most of a sample of `ids`, or None."""
    sampled_ids = ids[:: max(1, ids.size // 200)]
    for id_type, pattern in _ID_TYPE_PATTERNS.items():
        if 2 * sum(bool(re.fullmatch(pattern, id_)) for id_ in sampled_ids) > sampled_ids.size:
            return id_type
    return None
