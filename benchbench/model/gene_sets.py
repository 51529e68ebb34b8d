"""Gene sets, as lists of ids or as row indices of one expression matrix."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from benchbench.model.arrays import (
    Ids,
    Indices,
    Mask,
    Matrix,
    Vector,
    as_id_index,
    as_ids,
    as_readonly,
    invert_permutation,
    replace_unchecked,
    validate_ids,
)
from benchbench.model.errors import InputError, format_examples

if TYPE_CHECKING:
    from pandas import Index
    from scipy.sparse import csr_array


def _compute_offsets(sizes: Sequence[int] | Indices) -> Indices:
    offsets = np.zeros(len(sizes) + 1, dtype=np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def _sort_members(
    n_sets: int, set_indices: Indices, rows: Indices, weights: Vector | None
) -> dict[str, Any]:
    """Convert (set, row) pairs to the fields of `GeneSets`. Duplicates keep the first weight."""
    # A negative row makes the packed pair negative, so unmeasured genes sort first.
    pairs = (set_indices.astype(np.int64, copy=False) << 32) | rows
    if weights is None:
        pairs.sort()
        pairs = pairs[pairs.searchsorted(0) :]
        if (is_duplicate := pairs[1:] == pairs[:-1]).any():
            pairs = pairs[np.append(True, ~is_duplicate)]
    else:
        is_member = (rows >= 0) & (weights != 0)
        pairs, first_indices = np.unique(pairs[is_member], return_index=True)
        weights = weights[is_member][first_indices]
    offsets = pairs.searchsorted(np.arange(n_sets + 1, dtype=np.int64) << 32)
    return {"members": pairs.astype(np.int32), "offsets": offsets, "weights": weights}


def _check_members(members: NDArray[Any], n_genes: int) -> None:
    if members.size and not (
        members.dtype.kind in "iu" and 0 <= members.min() <= members.max() < n_genes
    ):
        raise InputError(
            f"set members must be integer row indices from 0 to {n_genes - 1}, got "
            f"{members.dtype} values {format_examples(members.ravel())}."
        )


def _validate_weights(weights: Any, count: int) -> Vector | None:
    if weights is None:
        return None
    numbers = np.asarray(weights, dtype=np.float64)
    if numbers.shape != (count,) or not np.isfinite(numbers).all():
        raise InputError(
            f"`weights` must have one finite value for each of the {count} set members, got "
            f"{np.isfinite(numbers).sum()} finite values of {numbers.size}."
        )
    return None if (numbers == 1).all() else as_readonly(numbers)


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Gene sets as row indices of a matrix, in compressed sparse row layout.

    Use `GeneSets.from_rows` to build them. Iteration yields the row indices of each set.

    Parameters
    ----------
    names : array_like of str, shape (n_sets,)
        Unique set names.
    members : ndarray of int
        The concatenated row indices. Within a set they are strictly increasing, which the
        kernels rely on.
    offsets : ndarray of int, shape (n_sets + 1,)
        Set `s` is `members[offsets[s]:offsets[s + 1]]`.
    n_genes : int
        The number of rows of the matrix.
    weights : ndarray, optional
        One weight per entry of `members`, negative for a gene that changes in the opposite
        direction to its set. None means that all weights are 1.

    Examples
    --------
    >>> import numpy as np
    >>> from benchbench import GeneSets
    >>> sets = GeneSets.from_rows(["first", "second"], [[0, 1], [3, 1, 2]], n_genes=4)
    >>> sets.mean(np.array([1.0, 2.0, 3.0, 4.0])).tolist()
    [1.5, 3.0]
    """

    names: Ids
    members: Indices
    offsets: Indices
    n_genes: int
    weights: Vector | None = None

    def __post_init__(self) -> None:
        names = validate_ids(self.names, "sets")
        members, offsets = np.asarray(self.members), np.asarray(self.offsets)
        if offsets.size != names.size + 1:
            raise InputError(
                f"`names` has {names.size} values, but there are {offsets.size - 1} sets."
            )
        if offsets[0] or offsets[-1] != members.size or (offsets[1:] < offsets[:-1]).any():
            raise InputError(
                f"`offsets` must be non-decreasing from 0 to the number of members, "
                f"{members.size}, got {format_examples(offsets)}."
            )
        _check_members(members, self.n_genes)
        vars(self).update(
            names=names,
            members=as_readonly(members.astype(np.int32, copy=False)),
            offsets=as_readonly(offsets.astype(np.int64, copy=False)),
            weights=_validate_weights(self.weights, members.size),
        )
        # `members` may decrease only at the start of a set.
        decrease_indices = np.flatnonzero(members[1:] <= members[:-1]) + 1
        if (offsets[offsets.searchsorted(decrease_indices)] != decrease_indices).any():
            raise InputError(
                "`members` must be strictly increasing within each set. `GeneSets.from_rows` "
                "accepts any order."
            )

    @classmethod
    def from_rows(
        cls,
        names: Iterable[str],
        rows: Iterable[Indices],
        n_genes: int,
        weights: Iterable[Vector] | None = None,
    ) -> GeneSets:
        """Build sets from each set's row indices, in any order. Duplicates count once."""
        row_arrays = [np.asarray(set_rows) for set_rows in rows]
        nonempty_arrays = [set_rows for set_rows in row_arrays if set_rows.size]
        members = (
            np.concatenate(nonempty_arrays) if nonempty_arrays else np.empty(0, dtype=np.int64)
        )
        _check_members(members, n_genes)
        set_indices = np.repeat(
            np.arange(len(row_arrays)), [set_rows.size for set_rows in row_arrays]
        )
        flat_weights = (
            None
            if weights is None
            else _validate_weights(np.hstack(list(weights)), set_indices.size)
        )
        layout = _sort_members(len(row_arrays), set_indices, members.astype(np.int64), flat_weights)
        return cls(as_ids(names), n_genes=n_genes, **layout)

    @classmethod
    def from_pairs(
        cls,
        names: Ids,
        set_indices: Indices,
        rows: Indices,
        n_genes: int,
        weights: Vector | None = None,
    ) -> GeneSets:
        """Build sets from (set, row) pairs, dropping negative rows (unmeasured genes)."""
        return cls(names, n_genes=n_genes, **_sort_members(names.size, set_indices, rows, weights))

    def __len__(self) -> int:
        return self.names.size

    def __iter__(self) -> Iterator[Indices]:
        return (self.members[start:stop] for start, stop in pairwise(self.offsets.tolist()))

    @cached_property
    def sizes(self) -> Indices:
        return as_readonly(self.offsets[1:] - self.offsets[:-1])

    @cached_property
    def set_indices(self) -> Indices:
        """The set index of each entry of `members`."""
        return as_readonly(np.repeat(np.arange(len(self), dtype=np.int32), self.sizes))

    @cached_property
    def frequencies(self) -> Indices:
        """The number of sets that contain each gene."""
        return as_readonly(np.bincount(self.members, minlength=self.n_genes))

    @cached_property
    def matrix(self) -> csr_array:
        """The sparse sets × genes matrix of memberships."""
        return self._build_sparse_matrix(np.ones(self.members.size))

    @cached_property
    def weighted_matrix(self) -> csr_array:
        """The sparse sets × genes matrix of weights."""
        return self.matrix if self.weights is None else self._build_sparse_matrix(self.weights)

    @property
    def is_signed(self) -> bool:
        return self.weights is not None and bool((self.weights < 0).any())

    def _build_sparse_matrix(self, entries: Vector) -> csr_array:
        from scipy.sparse import csr_array

        layout = (entries, self.members, self.offsets.astype(np.int32))
        return csr_array(layout, shape=(len(self), self.n_genes))

    @cached_property
    def by_gene(self) -> tuple[Indices, Indices]:
        """`(sets, starts)`: gene `g` is in `sets[starts[g]:starts[g + 1]]`."""
        pairs = (self.members.astype(np.int64) << 32) | self.set_indices
        pairs.sort()
        return pairs.astype(np.int32), _compute_offsets(self.frequencies)

    @cached_property
    def weights_by_gene(self) -> Vector:
        """The weights, in the order of `by_gene`."""
        return self.weighted_matrix.data[np.argsort(self.members, kind="stable")]

    def sum(self, values: Matrix) -> Matrix:
        """Sum gene values (a vector, or genes × columns) within each set."""
        return self.matrix @ values

    def mean(self, values: Matrix) -> Matrix:
        """Average gene values within each set; NaN for an empty set."""
        sizes = np.where(self.sizes > 0, self.sizes, np.nan)
        return self.sum(values) / (sizes if values.ndim == 1 else sizes[:, None])

    def is_size_between(self, min_size: int, max_size: int) -> Mask:
        """Return whether each set has from `min_size` to `max_size` genes, inclusive."""
        return (self.sizes >= min_size) & (self.sizes <= max_size)

    def take(self, sets: Indices | Mask | slice) -> GeneSets:
        """Return the selected sets, in the order of `sets`."""
        if isinstance(sets, slice) and sets == slice(None):
            return self
        sizes = self.sizes[sets]
        offsets = _compute_offsets(sizes)
        entries = np.arange(offsets[-1]) + np.repeat(self.offsets[:-1][sets] - offsets[:-1], sizes)
        return replace_unchecked(
            self,
            names=self.names[sets],
            members=self.members.take(entries),
            offsets=offsets,
            weights=None if self.weights is None else self.weights[entries],
        )

    def take_genes(self, genes: Indices | Mask) -> GeneSets:
        """Return the sets as row indices of `matrix[genes]`. Some may become empty."""
        old_rows = np.arange(self.n_genes)[genes]
        new_rows = np.full(self.n_genes, -1)
        new_rows[old_rows] = np.arange(old_rows.size)
        layout = _sort_members(
            len(self), self.set_indices, new_rows.take(self.members), self.weights
        )
        return replace_unchecked(self, n_genes=old_rows.size, **layout)

    def reorder(self, sets: Indices, genes: Indices) -> GeneSets:
        """Apply a permutation of the sets and one of the genes, with a single sort."""
        set_indices = invert_permutation(sets).repeat(self.sizes)
        rows = invert_permutation(genes).take(self.members)
        layout = _sort_members(len(self), set_indices, rows, self.weights)
        return replace_unchecked(self, names=self.names[sets], **layout)

    def drop_unused_genes(self) -> tuple[Indices, GeneSets]:
        """Return the rows that belong to any set, and the sets reindexed to those rows."""
        return self._without_unused_genes

    @cached_property
    def _without_unused_genes(self) -> tuple[Indices, GeneSets]:
        is_used = self.frequencies > 0
        new_rows = np.cumsum(is_used, dtype=np.int32) - 1
        genes = as_readonly(np.flatnonzero(is_used))
        return genes, replace_unchecked(
            self, members=new_rows.take(self.members), n_genes=genes.size
        )

    def expand_memberships(self) -> tuple[Indices, GeneSets]:
        """Like `drop_unused_genes`, but with one row per membership, so each can be weighted."""
        rows = np.arange(self.members.size, dtype=np.int32)
        return self.members, replace_unchecked(self, members=rows, n_genes=rows.size)


@dataclass(frozen=True, eq=False)
class SetCollection:
    """Gene sets as ids, not yet matched to a matrix: set `s` is `ids[offsets[s]:offsets[s + 1]]`.

    weights: one per entry of `ids`, or None if all are 1. A gene with weight 0 is not a member.
    """

    names: Ids
    ids: Ids
    offsets: Indices
    weights: Vector | None = None

    def __post_init__(self) -> None:
        vars(self)["weights"] = _validate_weights(self.weights, self.ids.size)

    @classmethod
    def from_dict(cls, sets: Mapping[str, Sequence[str] | Mapping[str, float]]) -> SetCollection:
        """Build a collection in which each set is a list of genes or a dict of gene weights."""
        offsets = _compute_offsets([len(genes) for genes in sets.values()])
        ids = np.fromiter(chain.from_iterable(sets.values()), dtype=object, count=offsets[-1])
        if not any(issubclass(kind, Mapping) for kind in set(map(type, sets.values()))):
            return cls(as_ids(sets), ids, offsets)
        weights = (
            genes.values() if isinstance(genes, Mapping) else [1.0] * len(genes)
            for genes in sets.values()
        )
        return cls(as_ids(sets), ids, offsets, np.fromiter(chain.from_iterable(weights), float))

    def __len__(self) -> int:
        return self.names.size

    def match(self, genes: Ids | Index) -> GeneSets:
        """Return every set as row indices into the unique ids `genes`. Some may be empty."""
        rows = as_id_index(genes).get_indexer(as_id_index(self.ids))
        set_indices = np.repeat(np.arange(len(self)), np.diff(self.offsets))
        if self.weights is not None:
            self._check_duplicate_weights(set_indices, rows, self.weights)
        return GeneSets.from_pairs(self.names, set_indices, rows, genes.size, self.weights)

    def _check_duplicate_weights(
        self, set_indices: Indices, rows: Indices, weights: Vector
    ) -> None:
        order = np.lexsort((rows, set_indices))
        order = order[rows[order] >= 0]
        is_duplicate = (np.diff(set_indices[order]) == 0) & (np.diff(rows[order]) == 0)
        is_conflicting = is_duplicate & (np.diff(weights[order]) != 0)
        if is_conflicting.any():
            index = int(is_conflicting.argmax())
            first, second = order[index : index + 2]
            raise InputError(
                f"the set {self.names[set_indices[first]]!r} lists {self.ids[first]!r} with two "
                f"weights, {weights[first]:g} and {weights[second]:g}. Keep one of them."
            )
