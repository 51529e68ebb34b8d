"""Gene-level statistics of one study, and the genes that contribute to each set's result."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from benchbench.inference.dataset_cache import DatasetCache, TransformedData
from benchbench.inference.method import Method
from benchbench.model.arrays import Indices, Mask, Vector
from benchbench.model.gene_sets import SetCollection
from benchbench.model.input_kinds import GENE_LIST, RANKING
from benchbench.model.results import DEFAULT_ALPHA, MIN_P_VALUE, Columns


@dataclass(frozen=True, eq=False)
class GeneStatistics(ABC):
    """A statistic for each gene of `inputs`. There is one subclass for each kind of input.

    method_columns: the method's `SetResult.by_gene`, aligned with the genes of `inputs`.
    """

    inputs: TransformedData
    method_columns: Columns

    @cached_property
    def statistic(self) -> Vector:
        """The moderated t, the statistic of a ranking, or -log10 p for a gene list."""
        return self.inputs.ranking

    @property
    def is_gene_list(self) -> bool:
        return self.inputs.data.kind is GENE_LIST

    @property
    def has_signs(self) -> bool:
        return bool((self.statistic < 0).any())

    @cached_property
    def is_changed(self) -> Mask:
        """The genes that the method selected, or else those selected by the default rule."""
        if "selected" in self.method_columns:
            return self.method_columns["selected"] == 1
        return self._select_changed_genes()

    @abstractmethod
    def _select_changed_genes(self) -> Mask: ...

    @abstractmethod
    def _build_columns(self) -> Columns: ...

    def _sort_genes(self, rows: Indices) -> Indices:
        """Sort gene rows by decreasing absolute statistic."""
        return rows[np.argsort(-abs(self.statistic[rows]), kind="stable")]

    def to_table(self) -> pd.DataFrame:
        columns = self.method_columns | self._build_columns() | {"changed": self.is_changed}
        table = pd.DataFrame(columns, pd.Index(self.inputs.data.genes, name="gene"))
        return table.drop(columns="selected", errors="ignore")

    def find_contributing_genes(
        self, direction: Indices, is_tested: Mask, with_counts: bool
    ) -> Columns:
        """Return each set's changed members that agree with its direction, strongest first.

        A member with a negative weight agrees if it changes in the opposite direction.
        `with_counts` adds the columns `genes_up` and `genes_down`.
        """
        sets = self.inputs.sets
        entries = np.flatnonzero(self.is_changed.take(sets.members))
        set_indices, rows = sets.set_indices.take(entries), sets.members.take(entries)
        weights = 1.0 if sets.weights is None else sets.weights[entries]
        directions = np.where(is_tested, direction, np.nan).take(set_indices)
        is_concordant = self.statistic.take(rows) * weights * directions >= 0
        set_indices, rows = set_indices[is_concordant], rows[is_concordant]
        # One sort of packed (set index, gene rank) integers orders the genes within every set.
        sorted_rows = self._sort_genes(np.flatnonzero(np.bincount(rows)))
        ranks = np.empty(sets.n_genes, dtype=np.int64)
        ranks[sorted_rows] = np.arange(sorted_rows.size)
        keys = np.sort((set_indices.astype(np.int64) << 32) | ranks.take(rows))
        ids = self.inputs.data.genes[sorted_rows].take(keys.astype(np.int32)).tolist()
        offsets = set_indices.searchsorted(np.arange(len(sets) + 1, dtype=set_indices.dtype))
        gene_lists = (ids[start:stop] for start, stop in pairwise(offsets.tolist()))
        counts = self._count_by_direction(set_indices, rows, len(sets)) if with_counts else {}
        return counts | {"genes": np.fromiter(gene_lists, dtype=object, count=len(sets))}

    def count_directions(self, gene_lists: Collection[Sequence[str]]) -> Columns:
        """Count the up- and down-regulated genes of each list."""
        collection = SetCollection.from_dict(
            {str(index): genes for index, genes in enumerate(gene_lists)}
        )
        sets = collection.match(self.inputs.data.gene_index)
        return self._count_by_direction(sets.set_indices, sets.members, len(sets))

    def _count_by_direction(self, set_indices: Indices, rows: Indices, set_count: int) -> Columns:
        values = self.statistic.take(rows)
        masks = {"genes_up": values > 0, "genes_down": values < 0} if self.has_signs else {}
        return {
            name: np.bincount(set_indices[mask], minlength=set_count)
            for name, mask in masks.items()
        }


class _FittedStatistics(GeneStatistics):
    """The moderated t-test of an expression matrix. Changed genes have p < `DEFAULT_ALPHA`."""

    @property
    def has_signs(self) -> bool:
        return self.inputs.design.kind != "term"

    def _select_changed_genes(self) -> Mask:
        from scipy.special import stdtrit

        return abs(self.statistic) > stdtrit(self.inputs.fit.total_df, 1 - DEFAULT_ALPHA / 2)

    def _build_columns(self) -> Columns:
        columns = {"mean": self.inputs.expression.mean(axis=1)}
        if self.has_signs:
            columns["log2_fold_change"] = self.inputs.fit.coefficient
        p_value, fdr = self.inputs.significance
        return columns | {"statistic": self.statistic, "p_value": p_value, "fdr": fdr}


class _RankingStatistics(GeneStatistics):
    """A user's ranking. Changed genes are the most extreme fraction `DEFAULT_ALPHA`."""

    def _select_changed_genes(self) -> Mask:
        magnitudes = abs(self.statistic)
        return (magnitudes >= np.quantile(magnitudes, 1 - DEFAULT_ALPHA)) & (magnitudes > 0)

    def _build_columns(self) -> Columns:
        return {"statistic": self.statistic}


class _GeneListStatistics(GeneStatistics):
    """A user's gene list. Changed genes have an FDR below `DEFAULT_ALPHA`."""

    @cached_property
    def statistic(self) -> Vector:
        return -np.log10(np.maximum(self.inputs.significance[0], MIN_P_VALUE))

    def _select_changed_genes(self) -> Mask:
        return self.inputs.significance[1] < DEFAULT_ALPHA

    def _build_columns(self) -> Columns:
        p_value, fdr = self.inputs.significance
        return {"p_value": p_value, "fdr": fdr}

    def _sort_genes(self, rows: Indices) -> Indices:
        # The genes of a plain list are all tied, so break ties by id.
        return super()._sort_genes(rows[np.argsort(self.inputs.data.genes[rows])])


_STATISTICS_BY_KIND = {RANKING: _RankingStatistics, GENE_LIST: _GeneListStatistics}


def compute_gene_statistics(
    method: Method, cache: DatasetCache, by_gene: Columns
) -> GeneStatistics | None:
    """Return the gene-level statistics, or None for survival or a design without replicates."""
    cache = cache.drop_weights() if method.ignore_signs else cache
    cache = cache.drop_blocks() if method.ignore_blocks else cache
    data = cache.data
    if data.kind.has_samples and (data.design is None or data.design.residual_df <= 0):
        return None
    if method.analysis is not None and data.survival is not None:
        return None
    transformed = cache.get_transformed_data("voom", blind=False, voom_span=method.voom_span)
    method_columns = {name: column for name, column in by_gene.items() if name != "gene"}
    if method_columns and by_gene["gene"].size != transformed.data.n_genes:
        table = pd.DataFrame(method_columns, by_gene["gene"]).reindex(transformed.data.genes)
        method_columns = {name: table[name].to_numpy() for name in method_columns}
    return _STATISTICS_BY_KIND.get(data.kind, _FittedStatistics)(transformed, method_columns)
