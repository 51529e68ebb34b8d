"""Result types of methods and analyses."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.model.arrays import Ids, Mask, Matrix, Vector, as_floats
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError

Columns = dict[str, NDArray[Any]]

# Columns written by the framework, including the ground truth. Plugins cannot use these names.
RESERVED_COLUMNS = frozenset(
    {"set", "size", "statistic", "direction", "p_value", "log_p", "fdr", "genes", "note"}
    | {"trial", "method", "unit", "origin", "role", "seconds", "peak_mb", "transform"}
    | {"truth", "enriched", "changed", "relevance", "target"}
)
# The significance level for p-values and FDRs wherever the user does not set one.
DEFAULT_ALPHA = 0.05
MIN_P_VALUE = float(np.finfo(np.float64).tiny)
_ROUNDING_TOLERANCE = 1e-9


class InvalidResultError(InputError):
    """A malformed plugin result.

    description: the invalid value, as a phrase that completes "the plugin returned".
    set_index: the affected set, if there is a single one.
    """

    def __init__(self, description: str, set_index: int | None = None) -> None:
        super().__init__(f"a result cannot contain {description}.")
        self.description, self.set_index = description, set_index


@dataclass(frozen=True, eq=False)
class SetResult:
    """The result of a test, with one value per set.

    Parameters
    ----------
    p_value : array_like of shape (n_sets,)
        NaN for a set that cannot be tested.
    statistic : array_like of shape (n_sets,), optional
        The test statistic.
    direction : array_like of shape (n_sets,), optional
        Positive for up in cases, negative for down. For a directional method, it defaults to the
        sign of `statistic`.
    extra : dict of str to array_like, optional
        Additional columns, such as `nes`. A reserved name gets a prefix: `fdr` becomes `own_fdr`.
    untested : str, optional
        The note for the sets whose p-value is NaN.
    log_p : array_like of shape (n_sets,), optional
        The natural log of p, used to rank sets whose p-value underflows. If it is set, `p_value`
        is clipped at 2e-308.
    genes : sequence of sequences of str, optional
        The ids of the genes that contribute to each set's result.
    at_floor : array_like of bool, optional
        Whether each p-value is the minimum attainable with the permutations drawn.
    by_gene : dict of str to array_like, optional
        Columns for the gene table of `enrich`. `selected` marks the genes that the method treats
        as changed, and `ranking` is the statistic that orders its running sum.
    notes : sequence of str, optional
        Remarks on the whole result, which `enrich` adds to its audit.

    Examples
    --------
    >>> from benchbench import SetResult
    >>> SetResult(p_value=[0.01, None], statistic=[2.6, None]).p_value.tolist()
    [0.01, nan]
    """

    p_value: Vector
    statistic: Vector | None = None
    direction: Vector | None = None
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    untested: str = "the method gives no value for this set"
    log_p: Vector | None = None
    genes: Sequence[Sequence[str] | Ids] | Ids | None = None
    at_floor: Mask | None = None
    by_gene: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        p_value = as_numbers(self.p_value)
        if p_value.ndim != 1:
            raise InvalidResultError(f"p-values of shape {p_value.shape}, not one per set")
        for set_index in ((p_value < 0) | (p_value > 1 + _ROUNDING_TOLERANCE)).nonzero()[0]:
            raise InvalidResultError(
                f"the p-value {p_value[set_index]:g}, outside [0, 1]", int(set_index)
            )
        min_p_value = 0.0 if self.log_p is None else MIN_P_VALUE
        fields: dict[str, Any] = {"p_value": np.minimum(np.maximum(p_value, min_p_value), 1.0)}
        for name in ("statistic", "direction", "log_p"):
            if (values := getattr(self, name)) is not None:
                fields[name] = as_numbers(values)
                if (shape := fields[name].shape) != p_value.shape:
                    raise InvalidResultError(f"{name}s of shape {shape} for {p_value.size} sets")
        if "log_p" in fields and (fields["log_p"] > _ROUNDING_TOLERANCE).any():
            raise InvalidResultError(
                "a log_p above 0; it must be the natural log of p, not its negative"
            )
        if self.genes is not None and len(self.genes) != p_value.size:
            raise InvalidResultError(f"{len(self.genes)} lists of genes for {p_value.size} sets")
        extra = as_columns(self.extra, p_value.size).items()
        fields["extra"] = {
            f"own_{name}" if name in RESERVED_COLUMNS else name: column for name, column in extra
        }
        vars(self).update(fields)


def as_numbers(values: Any) -> Matrix:
    if values is None:
        raise InvalidResultError("nothing")
    try:
        return as_floats(values)
    except (TypeError, ValueError) as error:
        raise InvalidResultError(f"something that is not an array of numbers ({error})") from None


def as_columns(table: Any, length: int | None = None) -> Columns:
    """Convert a dict or DataFrame to named columns of equal length."""
    if not hasattr(table, "keys"):
        raise InvalidResultError(f"a {type(table).__name__}, where a dict of columns is needed")
    columns = {str(name): _as_column(values) for name, values in table.items()}
    for name, values in columns.items():
        length = len(values) if length is None else length
        if len(values) != length:
            raise InvalidResultError(f"{len(values)} values of {name!r}, for {length} rows")
    return columns


def _as_column(values: Any) -> NDArray[Any]:
    """Convert to an array. Numeric columns with missing values become floats with NaN."""
    column = np.atleast_1d(np.asarray(values))
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        column = np.where(values.mask, np.array(None), column)
    is_mixed = column.dtype == object and column.ndim == 1
    if is_mixed and not any(isinstance(item, str | list | np.ndarray) for item in column):
        with suppress(TypeError, ValueError):
            return as_floats(column)
    return column


@dataclass(frozen=True, eq=False)
class SampleScores:
    """The scores (rows × samples) of one dataset of a trial, with the row names and the data."""

    scores: Matrix
    names: Ids
    data: Dataset
