"""The kinds of input that a `Dataset` can contain, and the properties that differ between them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from benchbench.model.arrays import Matrix, Vector

# Far above any measurement, and small enough that its fourth power does not overflow.
MAX_ABSOLUTE_VALUE = 1e50


@dataclass(frozen=True)
class InputKind:
    """Properties of one kind of input. Code reads these instead of comparing scale names.

    description: the noun phrase used in error messages.
    table_name: the file stem under which the values are exported.
    plugin_input: for gene-level results, the method input that the values supply. None for an
        expression matrix, from which every input can be computed.
    column_count: the required number of columns, or None if the columns are samples.
    merge_rule: the default for rows that map to the same gene id. It is `sum` only if the values
        are additive, and never favours the row with the largest change.
    compute_priority: scores duplicate rows; the rule `max` keeps the highest.
    max_criterion: a description of that score.
    """

    description: str
    table_name: str
    plugin_input: str | None = None
    column_count: int | None = None
    min_value: float = -MAX_ABSOLUTE_VALUE
    max_value: float = MAX_ABSOLUTE_VALUE
    merge_rule: Literal["sum", "mean", "max"] = "max"
    compute_priority: Callable[[Matrix], Vector] = lambda values: values.mean(axis=1)
    max_criterion: str = "highest mean"

    @property
    def has_samples(self) -> bool:
        return self.plugin_input is None


LOG_EXPRESSION = InputKind("a matrix of log values", "expression")
COUNTS = InputKind("a matrix of counts", "counts", min_value=0.0, merge_rule="sum")
# Ranking statistics are never squared, so any finite float is valid.
RANKING = InputKind(
    "a ranking of genes",
    "ranking",
    plugin_input="ranking",
    column_count=1,
    min_value=-sys.float_info.max,
    max_value=sys.float_info.max,
    merge_rule="mean",
    compute_priority=lambda values: abs(values[:, 0]),
    max_criterion="largest absolute value",
)
GENE_LIST = InputKind(
    "a list of genes",
    "genes",
    plugin_input="significance",
    column_count=2,
    compute_priority=lambda values: -values.mean(axis=1),
    max_criterion="lowest p-value and FDR",
)

INPUT_KINDS: dict[str, InputKind] = {
    "log": LOG_EXPRESSION,
    "counts": COUNTS,
    "ranking": RANKING,
    "significance": GENE_LIST,
}
