"""Decide which values of a sample table column are missing, and whether the rest are numbers."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from benchbench.io.ids import MISSING_VALUE_MARKERS
from benchbench.model.arrays import Ids, Matrix

# These mean a missing number, but among labels they may be a level, such as a null genotype.
AMBIGUOUS_MARKERS = frozenset({"null", "NULL", "na"})
MISSING_LABELS = MISSING_VALUE_MARKERS - AMBIGUOUS_MARKERS

_DECIMAL_COMMA = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")
_THOUSANDS_COMMA = re.compile(r"[-+]?([1-9]\d{0,2},\d{3}|\d+)")
_LABEL_NAME = re.compile(
    r"(batch|patient|subject|donor|individual|participant|animal|mouse|litter|cage|family|pair"
    r"|block|plate|lane|flowcell|chip|slide|site|cent(er|re)|cohort|cluster|replicate|date)(id)?"
    r"|id|run|rep|code|group"
)
_QUANTITY_NAME = re.compile(
    r"age|dose|dosage|conc|concentration|time|(minute|hour|week|month)s?|days|years|weight|height"
    r"|bmi|rin|pmi|score|count|depth|temperature"
)
_MAX_AGE = 120
_MAX_BATCH_COUNT = 12


def parse_numbers(values: Ids) -> Matrix:
    """Convert strings to floats, with NaN for any that is not a finite number.

    Commas are decimal separators, unless all of them could be thousands separators.
    """
    if all(map(_DECIMAL_COMMA.fullmatch, values)) and not all(
        map(_THOUSANDS_COMMA.fullmatch, values)
    ):
        values = np.array([value.replace(",", ".") for value in values], dtype=object)
    numbers = pd.to_numeric(values, errors="coerce").astype(np.float64)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def are_consecutive_codes(numbers: Matrix) -> bool:
    """Return whether the unique values are consecutive integers from 0 or 1, like batch ids."""
    distinct = np.unique(numbers)
    return bool(distinct[0] in (0, 1) and (np.diff(distinct) == 1).all())


def is_quantity_name(name: str) -> bool:
    """Return whether a column name, such as `patient_age`, denotes a measurement."""
    return bool(_QUANTITY_NAME.fullmatch(_find_head_word(name)))


def has_possible_codes(name: str, numbers: Matrix) -> bool:
    """Return whether the numbers of the column `name` may be labels, such as batches or dates."""
    distinct, counts = np.unique(numbers, return_counts=True)
    if distinct.size < 3:  # a slope through two values is the same model as a factor
        return False
    if distinct.size <= numbers.size / 2 and are_consecutive_codes(numbers):
        return True
    if is_quantity_name(name):
        return False
    are_integers = not (distinct % 1).any()
    are_repeated = distinct.size <= numbers.size * 2 / 3
    if _LABEL_NAME.fullmatch(_find_head_word(name)):
        return are_integers or are_repeated
    if not (are_integers and are_repeated):
        return False
    # Ages repeat by chance, so they have many values with irregular frequencies.
    is_balanced = max(Counter(counts[counts > 1].tolist()).values()) >= distinct.size / 2
    has_few_values = distinct.size <= min(_MAX_BATCH_COUNT, numbers.size / 3)
    return bool(is_balanced or has_few_values or distinct[-1] > _MAX_AGE)


def _find_head_word(name: str) -> str:
    """Return the last word that indicates a type: `age` for `donorAge` and for `age_at_run`."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    words = words[: words.index("at")] if "at" in words else words
    matches = [
        word for word in words if _LABEL_NAME.fullmatch(word) or _QUANTITY_NAME.fullmatch(word)
    ]
    return matches[-1] if matches else ""
