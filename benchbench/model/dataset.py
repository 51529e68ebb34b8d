"""An expression matrix with its gene and sample annotations."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from benchbench.model.arrays import (
    Ids,
    Indices,
    Mask,
    Matrix,
    Vector,
    as_floats,
    as_id_index,
    as_readonly,
    is_id_index,
    replace_unchecked,
    validate_ids,
)
from benchbench.model.design import Design, Survival
from benchbench.model.errors import InputError, format_suggestion
from benchbench.model.input_kinds import INPUT_KINDS, InputKind
from benchbench.model.sparse import SparseValues, take_submatrix

if TYPE_CHECKING:
    from pandas import DataFrame, Index

Scale = Literal["log", "counts", "ranking", "significance"]
Universe = Literal["measured", "annotated"]


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Dataset:
    """A validated genes × samples matrix with its annotations. All arrays are read-only.

    Parameters
    ----------
    values : array_like or scipy sparse matrix of shape (n_genes, n_samples)
        Finite values. A sparse matrix stays sparse until the `values` property is read.
    genes, samples : iterable of str
        Unique ids of the rows and columns. Integers are converted to strings.
    scale : {"log", "counts", "ranking", "significance"}, default "log"
        The kind of values. `ranking` is one column of gene statistics, and `significance` is two
        columns with each gene's p-value and FDR. Neither has a design.
    design : Design, optional
        The linear model and the tested effect.
    survival : Survival, optional
        Follow-up times and events.
    lengths : array_like of shape (n_genes,), optional
        Gene lengths in bases, NaN where unknown.
    sample_table : pandas.DataFrame, optional
        Sample annotations, one row per sample in the order of `samples`.
    universe : {"measured", "annotated"}, default "measured"
        With `annotated`, the background contains only the genes of the tested sets.
    cells : bool, default False
        Whether the columns are single cells, whose counts are normalised differently.
    fold : int, optional
        The cross-validation fold of the catalogue study that the values come from. A method that
        was trained on catalogue studies must use only parameters fitted without this fold.

    Raises
    ------
    InputError
        If the shapes disagree, an id is duplicated, or a value is out of range for `scale`.

    Examples
    --------
    >>> from benchbench import Dataset
    >>> Dataset([[5, 9, 0], [2, 1, 7]], ["TP53", "EGFR"], ["a", "b", "c"], scale="counts")
    <Dataset of 2 genes × 3 samples, counts>
    """

    # Declared as a field so that `dataclasses.replace` accepts it; read through the property below.
    values: Matrix
    genes: Ids
    samples: Ids
    scale: Scale
    design: Design | None
    survival: Survival | None
    lengths: Vector | None
    sample_table: DataFrame | None
    universe: Universe
    cells: bool
    fold: int | None

    def __init__(
        self,
        values: Any,
        genes: Iterable[str],
        samples: Iterable[str],
        scale: Scale = "log",
        design: Design | None = None,
        survival: Survival | None = None,
        lengths: Vector | None = None,
        sample_table: DataFrame | None = None,
        universe: Universe = "measured",
        cells: bool = False,
        fold: int | None = None,
    ) -> None:
        if not isinstance(scale, str) or scale not in INPUT_KINDS:
            raise InputError(
                f"`scale` cannot be {scale!r}. {format_suggestion(scale, INPUT_KINDS)}"
            )
        if is_id_index(genes):
            vars(self)["gene_index"] = genes
        vars(self).update(
            values=_as_stored_matrix(values),
            genes=validate_ids(genes, "genes"),
            samples=validate_ids(samples, "samples"),
            scale=scale,
            design=design,
            survival=survival,
            lengths=None if lengths is None else as_readonly(np.asarray(lengths, np.float64)),
            sample_table=sample_table,
            universe=universe,
            cells=cells,
            fold=fold,
        )
        self._check_shapes()
        self._check_values()

    def _check_shapes(self) -> None:
        if self.stored_matrix.shape != (self.n_genes, self.n_samples):
            raise InputError(
                f"`values` has shape {self.stored_matrix.shape}, but there are {self.n_genes} "
                f"`genes` and {self.n_samples} `samples`."
            )
        if self.kind.column_count not in (None, self.n_samples):
            raise InputError(
                f"with `scale` {self.scale!r}, `values` must have {self.kind.column_count} "
                f"column(s), got {self.n_samples}."
            )
        if self.lengths is not None and self.lengths.shape != (self.n_genes,):
            raise InputError(
                f"`lengths` must have {self.n_genes} values, one per gene, got {self.lengths.size}."
            )
        sample_counts = {
            "design": None if self.design is None else self.design.n_samples,
            "survival": None if self.survival is None else self.survival.time.size,
            "sample_table": None if self.sample_table is None else len(self.sample_table),
        }
        for parameter, sample_count in sample_counts.items():
            if sample_count not in (None, self.n_samples):
                raise InputError(
                    f"`{parameter}` has {sample_count} samples, but `values` has {self.n_samples}."
                )

    def _check_values(self) -> None:
        min_value, max_value = self.kind.min_value, self.kind.max_value
        if (entry := _find_out_of_range(self.stored_matrix, min_value, max_value)) is None:
            return
        gene, sample, value = entry
        raise InputError(
            f"the gene {self.genes[gene]!r} has the value {value:g} in the "
            f"sample {self.samples[sample]!r}. Values of the scale `{self.scale}` must be numbers "
            f"from {min_value:g} to {max_value:g}."
        )

    def __repr__(self) -> str:
        return f"<Dataset of {self.n_genes:,} genes × {self.n_samples:,} samples, {self.scale}>"

    @property  # type: ignore[no-redef]
    def values(self) -> Matrix:
        """The dense matrix. Raises `NotApplicableError` if it would not fit in memory."""
        matrix = self.stored_matrix
        return matrix.dense if isinstance(matrix, SparseValues) else matrix

    @property
    def stored_matrix(self) -> Matrix | SparseValues:
        """The matrix in its storage format, dense or sparse."""
        return vars(self)["values"]

    @property
    def kind(self) -> InputKind:
        """The kind of input: log values, counts, a ranking or a gene list."""
        return INPUT_KINDS[self.scale]

    @cached_property
    def gene_index(self) -> Index:
        return as_id_index(self.genes)

    @property
    def n_genes(self) -> int:
        return self.genes.size

    @property
    def n_samples(self) -> int:
        return self.samples.size

    def require_design(self) -> Design:
        """Return the design, or raise `InputError` if there is none."""
        if self.design is None:
            raise InputError("this data has no case and control groups.")
        return self.design

    def with_outcome(self, design: Design | None, survival: Survival | None) -> Dataset:
        """Return a dataset that shares this matrix, without validating the values again."""
        data = replace_unchecked(self, design=design, survival=survival)
        data._check_shapes()
        return data

    def take_genes(self, genes: Indices | Mask) -> Dataset:
        """Return the subset of rows `genes`, which must not contain duplicates."""
        values = take_submatrix(self.stored_matrix, genes)
        return replace_unchecked(self, values=values, **self._subset_gene_fields(genes))

    def take_samples(self, samples: Indices, genes: Indices | None = None) -> Dataset:
        """Return the columns `samples`, and optionally the rows `genes`, in a single copy.

        If `samples` contains duplicates, the caller must rename them with `dataclasses.replace`.
        """
        return replace_unchecked(
            self,
            values=take_submatrix(self.stored_matrix, genes, samples),
            samples=self.samples[samples],
            design=None if self.design is None else self.design.take(samples),
            survival=None if self.survival is None else self.survival.take(samples),
            sample_table=None if self.sample_table is None else self.sample_table.take(samples),
            **({} if genes is None else self._subset_gene_fields(genes)),
        )

    def _subset_gene_fields(self, genes: Indices | Mask) -> dict[str, Any]:
        lengths = None if self.lengths is None else self.lengths[genes]
        return {"genes": self.genes[genes], "lengths": lengths}


def _find_out_of_range(
    values: Matrix | SparseValues, min_value: float, max_value: float
) -> tuple[int, int, float] | None:
    """Return `(gene index, sample index, value)` of the first NaN or out-of-range entry."""
    if not isinstance(values, SparseValues):
        if values.min(initial=0) >= min_value and values.max(initial=0) <= max_value:
            return None
        gene, sample = np.argwhere(~((values >= min_value) & (values <= max_value)))[0]
        return gene, sample, values[gene, sample]
    summary = values.source.summary
    if summary.min_value >= min_value and summary.max_value <= max_value:
        return None
    for samples, chunk in values.iter_chunks():
        is_in_range = (chunk.data >= min_value) & (chunk.data <= max_value)
        if not is_in_range.all():
            entry = is_in_range.argmin()
            return chunk.indices[entry], samples[chunk.tocoo().row[entry]], chunk.data[entry]
    return None


def _as_stored_matrix(values: Any) -> Matrix | SparseValues:
    if isinstance(values, SparseValues) or hasattr(values, "tocsc"):
        return SparseValues.from_matrix(values)
    try:
        return as_readonly(np.ascontiguousarray(as_floats(values)))
    except (TypeError, ValueError) as error:
        raise InputError(f"a dataset's `values` must be a matrix of numbers ({error}).") from None
