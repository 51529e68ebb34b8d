"""Transforms and gene-level fits of one dataset, computed once and shared between methods."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench.inference.method import Method
from benchbench.model.arrays import Mask, Matrix, Vector, as_readonly, replace_unchecked
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import TooFewSamplesError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.sparse import SparseValues
from benchbench.plugins.plugin import Transform

if TYPE_CHECKING:
    from benchbench.genewise.moderated import ModeratedFit


class DatasetCache:
    """One dataset and its gene sets, with the intermediate results that methods share.

    keep_order: keep the genes whose counts are all zero. By default they are dropped before counts
        are transformed, because their log values would depend only on the library sizes.
    previous: a cache whose label-independent entries are reused if it has the same matrix and sets
        objects, as the label permutations of one dataset do.
    """

    def __init__(
        self,
        data: Dataset,
        sets: GeneSets,
        keep_order: bool = False,
        previous: DatasetCache | None = None,
    ) -> None:
        self.data, self.sets, self.keep_order = data, sets, keep_order
        self._label_dependent: dict[Hashable, Any] = {}
        self._label_free: dict[Hashable, Any] = {}
        if (
            previous is not None
            and previous.data.stored_matrix is data.stored_matrix
            and previous.sets is sets
        ):
            self._label_free = previous._label_free

    def get_or_compute[T](
        self, key: Hashable, compute: Callable[[], T], label_free: bool = True
    ) -> T:
        """Return the entry for `key`. `label_free` entries are shared by label permutations."""
        entries = self._label_free if label_free else self._label_dependent
        if key not in entries:
            entries[key] = compute()
        return entries[key]

    def apply_settings(self, method: Method) -> DatasetCache:
        """Return the cache for the genes, set weights and blocks that `method` uses."""
        cache = self.select_annotated_genes() if method.annotated_only else self
        cache = cache.drop_weights() if method.ignore_signs else cache
        return cache.drop_blocks() if method.ignore_blocks else cache

    def drop_blocks(self) -> DatasetCache:
        design = self.data.design
        if design is None or design.blocks is None:
            return self

        def create_cache() -> DatasetCache:
            data = self.data.with_outcome(design.drop_blocks(), self.data.survival)
            return DatasetCache(data, self.sets, self.keep_order, self)

        return self.get_or_compute("unblocked", create_cache, label_free=False)

    def drop_weights(self) -> DatasetCache:
        if self.sets.weights is None:
            return self
        sets = self.get_or_compute("unweighted", lambda: replace_unchecked(self.sets, weights=None))
        return self.get_or_compute(
            "unweighted", lambda: DatasetCache(self.data, sets, self.keep_order), label_free=False
        )

    def select_annotated_genes(self) -> DatasetCache:
        """Return the cache restricted to the genes that belong to at least one set."""
        if self.sets.frequencies.all() or not self.sets.members.size:
            return self

        def subset_genes() -> DatasetCache:
            genes, sets = self.sets.drop_unused_genes()
            return DatasetCache(self.data.take_genes(genes), sets, self.keep_order)

        def attach_labels() -> DatasetCache:
            subset = self.get_or_compute("annotated", subset_genes)
            data = subset.data.with_outcome(self.data.design, self.data.survival)
            return DatasetCache(data, subset.sets, self.keep_order, subset)

        return self.get_or_compute("annotated", attach_labels, label_free=False)

    def select_sets(self, sets: GeneSets, keep_mask: Mask) -> GeneSets:
        """Return `sets.take(keep_mask)`, reusing the object and its cached properties."""
        if keep_mask.all():
            return sets
        key = ("sets", sets, keep_mask.tobytes())
        return self.get_or_compute(key, lambda: sets.take(keep_mask))

    @property
    def is_varying(self) -> Mask:
        """Whether each set has a gene that differs between samples."""
        return self.get_or_compute(
            "varying", lambda: _find_varying_sets(self.data.values, self.sets)
        )

    def get_transformed_data(
        self, transform: Transform, blind: bool, voom_span: float | None = None
    ) -> TransformedData:
        """Return the data after transforming counts. `blind` removes the outcome, for scores."""
        if self.data.scale != "counts":
            transform = "counts"
        elif (transform == "voom" and blind) or (transform == "log_rpkm" and not self._has_lengths):
            transform = "log_cpm"
        return self.get_or_compute(
            (transform, blind, voom_span),
            lambda: self._transform_data(transform, blind, voom_span),
            label_free=False,
        )

    def _transform_data(
        self, transform: Transform, blind: bool, voom_span: float | None
    ) -> TransformedData:
        data = self.data
        if blind:
            data = replace_unchecked(data, design=None, survival=None, sample_table=None)
        if transform == "counts":
            return TransformedData(data, self.sets, "counts" if data.scale == "counts" else "")
        from benchbench.genewise import normalise

        if data.cells:
            cells = self.get_or_compute(
                "cells",
                lambda: SparseValues.from_matrix(data.stored_matrix).with_transform(
                    normalise.normalise_cells
                ),
            )
            log_data = replace_unchecked(data, values=cells, scale="log", survival=None)
            return TransformedData(log_data, self.sets, "log_cells")
        counts, sets = self.get_or_compute("expressed", self._select_expressed_genes)
        label_free = blind or transform != "vst"

        def get_library_sizes() -> Vector:
            return self.get_or_compute(
                "library_sizes", lambda: normalise.compute_library_sizes(counts.values)
            )

        name = "log_cpm" if transform == "voom" else transform
        values = self.get_or_compute(
            ("values", name),
            lambda: _compute_log_values(counts, name, data.design, get_library_sizes),
            label_free,
        )
        log_data = replace_unchecked(
            data,
            values=values,
            genes=counts.genes,
            lengths=counts.lengths,
            scale="log",
            survival=None,
        )
        voom_sizes = get_library_sizes() if transform == "voom" else None
        return TransformedData(log_data, sets, transform, label_free, voom_sizes, voom_span)

    def _select_expressed_genes(self) -> tuple[Dataset, GeneSets]:
        is_expressed = np.asarray(self.data.values.any(axis=1))
        if self.keep_order or is_expressed.all() or not is_expressed.any():
            return self.data, self.sets
        return self.data.take_genes(is_expressed), self.sets.take_genes(is_expressed)

    @property
    def _has_lengths(self) -> bool:
        return self.data.lengths is not None and bool(np.isfinite(self.data.lengths).any())


@dataclass(frozen=True, eq=False)
class TransformedData:
    """A dataset on the scale that a method requires, with lazily computed gene-level statistics.

    transform: the transform applied to counts; empty if the input was not counts.
    label_free: whether `expression` is independent of the labels.
    voom_sizes: the library sizes, if voom's precision weights apply.
    voom_span: the lowess span of voom's trend, or None for the default.
    """

    data: Dataset
    sets: GeneSets
    transform: str
    label_free: bool = True
    voom_sizes: Vector | None = None
    voom_span: float | None = None

    @property
    def expression(self) -> Matrix:
        return self.data.values

    @cached_property
    def gene_moments(self) -> tuple[Vector, Vector]:
        """Each gene's mean and standard deviation, for a score that is computed in chunks."""
        from benchbench.kernels.moments import compute_sparse_gene_moments

        if self.data.n_samples < 3:
            raise TooFewSamplesError(
                f"standardising each gene takes at least three samples, got {self.data.n_samples}."
            )
        return compute_sparse_gene_moments(SparseValues.from_matrix(self.data.stored_matrix))

    @property
    def design(self) -> Design:
        return self.data.require_design()

    @cached_property
    def weights(self) -> Matrix | None:
        if self.voom_sizes is None:
            return None
        from benchbench.genewise.voom import compute_voom_weights

        return as_readonly(
            compute_voom_weights(self.expression, self.voom_sizes, self.design, self.voom_span)
        )

    @cached_property
    def fit(self) -> ModeratedFit:
        from benchbench.genewise.moderated import fit_moderated_model

        return fit_moderated_model(self.expression, self.design, self.weights)

    @property
    def ranking(self) -> Vector:
        """Each gene's moderated t, or the statistic of a ranking."""
        return as_readonly(self.fit.t) if self.data.kind.has_samples else self.expression[:, 0]

    @cached_property
    def significance(self) -> tuple[Vector, Vector]:
        """Each gene's p-value and FDR, from the moderated t-test or from a gene list."""
        if not self.data.kind.has_samples:
            return self.expression[:, 0], self.expression[:, 1]
        from benchbench.genewise.adjust import adjust_benjamini_hochberg

        return self.fit.p_value, as_readonly(adjust_benjamini_hochberg(self.fit.p_value))


def _compute_log_values(
    counts: Dataset, transform: str, design: Design | None, get_library_sizes: Callable[[], Vector]
) -> Matrix:
    if transform == "vst":
        from benchbench.genewise.vst import compute_vst

        return as_readonly(compute_vst(counts.values, design, get_library_sizes()))
    if transform == "log_rpkm":
        from benchbench.genewise.normalise import compute_log_rpkm

        assert counts.lengths is not None
        lengths = np.nan_to_num(counts.lengths, nan=np.nanmedian(counts.lengths))
        return as_readonly(compute_log_rpkm(counts.values, lengths))
    from benchbench.genewise.voom import compute_voom_log_cpm

    return as_readonly(compute_voom_log_cpm(counts.values, get_library_sizes()))


def _find_varying_sets(values: Matrix, sets: GeneSets) -> Mask:
    # Nearly every gene differs between the first and last sample, which avoids a full pass.
    is_varying = values[:, 0] != values[:, -1]
    if not is_varying.all():
        remaining_rows = values[~is_varying]
        is_varying[~is_varying] = (remaining_rows != remaining_rows[:, :1]).any(axis=1)
    if is_varying.all():
        return sets.sizes > 0
    return np.bincount(sets.set_indices, is_varying[sets.members], minlength=len(sets)) > 0
