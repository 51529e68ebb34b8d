"""One dataset with its gene sets and ground truth, as passed from sources through protocols."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.model.arrays import Ids, Indices, Mask, Vector, as_id_index, compute_hash_order
from benchbench.model.dataset import Dataset
from benchbench.model.gene_sets import GeneSets
from benchbench.model.sample_order import compute_sample_order

Tags = dict[str, Any]

DEFAULT_MIN_SIZE = 5
DEFAULT_MAX_SIZE = 500


@dataclass(frozen=True, eq=False)
class Trial:
    """The input of one run of each method. Methods receive `data` and `sets`, never the truth.

    Parameters
    ----------
    data : Dataset
        The expression data.
    sets : GeneSets
        The gene sets, as row indices of `data`.
    truth : dict of str to ndarray of shape (n_sets,), optional
        Columns stored with the results for evaluators. `enriched` (1, 0, or NaN for neither) is
        the truth under the competitive null. `relevance` and `target` come from a catalogue.
    effects : ndarray of shape (n_genes,), optional
        Each gene's true change, 0 for none. After the protocol, it determines the column
        `changed`, which is the truth under the self-contained null.
    parts : dict of str to Dataset, optional
        Additional datasets on the same genes, such as `test` or another platform.
    about : dict of str to str, optional
        Metadata stored with the results, such as `disease`.

    Examples
    --------
    >>> import numpy as np
    >>> from benchbench import Dataset, Design, GeneSets, Trial
    >>> values = np.random.default_rng(0).normal(size=(3, 4))
    >>> data = Dataset(values, list("abc"), list("wxyz"), design=Design([0, 0, 1, 1]))
    >>> sets = GeneSets.from_rows(["first", "second"], [[0, 1], [2]], n_genes=3)
    >>> trial = Trial(data, sets, effects=np.array([0.5, 0.0, 0.0]))
    >>> trial.get_truth_columns()["changed"].tolist()
    [1.0, 0.0]
    """

    data: Dataset
    sets: GeneSets
    truth: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    effects: Vector | None = None
    parts: Mapping[str, Dataset] = field(default_factory=dict)
    about: Mapping[str, str] = field(default_factory=dict)

    def take_genes(self, genes: Indices | Mask) -> Trial:
        return replace(
            self,
            data=self.data.take_genes(genes),
            sets=self.sets.take_genes(genes),
            effects=None if self.effects is None else self.effects[genes],
            parts={name: part.take_genes(genes) for name, part in self.parts.items()},
        )

    def take_sets(self, sets: Indices | Mask) -> Trial:
        """Return the selected sets with their truth. An all-True mask preserves cached work."""
        if np.asarray(sets).dtype == bool and np.all(sets):
            return self
        truth = {name: column[sets] for name, column in self.truth.items()}
        return replace(self, sets=self.sets.take(sets), truth=truth)

    def reorder(self, rng: np.random.Generator | None = None) -> Trial:
        """Put genes, samples and sets in canonical order, or shuffle them with `rng`.

        Kernels break ties by position. File order and alphabetical order both correlate with sets
        and groups, so either would bias the ties. Genes and sets are sorted by a hash of their ids,
        and samples by a hash of their values.
        """

        def compute_order(ids: Ids) -> Indices:
            return compute_hash_order(ids) if rng is None else rng.permutation(ids.size)

        sets, genes = compute_order(self.sets.names), compute_order(self.data.genes)
        samples = (
            compute_sample_order(self.data) if rng is None else rng.permutation(self.data.n_samples)
        )

        def compute_part_order(part: Dataset) -> Indices:
            if rng is not None:
                return rng.permutation(part.n_samples)
            if set(part.samples) != set(self.data.samples):
                return compute_sample_order(part)
            # A second measurement of the same samples stays aligned with the first.
            return as_id_index(part.samples).get_indexer(as_id_index(self.data.samples[samples]))

        data = self.data.take_samples(samples, genes)
        if rng is None and data.design is not None:
            data = data.with_outcome(data.design.renumber_blocks(), data.survival)
        return Trial(
            data,
            self.sets.reorder(sets, genes),
            {name: column[sets] for name, column in self.truth.items()},
            None if self.effects is None else self.effects[genes],
            {
                name: part.take_samples(compute_part_order(part), genes)
                for name, part in self.parts.items()
            },
            self.about,
        )

    def get_truth_columns(self) -> dict[str, NDArray[Any]]:
        """Return `truth`, plus `changed` (1 if any member changed) if `effects` is known."""
        columns = dict(self.truth)
        if self.effects is not None:
            is_changed = self.effects[self.sets.members] != 0
            counts = np.bincount(self.sets.set_indices, is_changed, minlength=len(self.sets))
            columns["changed"] = (counts > 0).astype(np.float64)
        return columns
