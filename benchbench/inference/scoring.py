"""Run a score method, on the whole matrix or on chunks of a sparse one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from benchbench.inference.applicability import check_applicable
from benchbench.inference.dataset_cache import DatasetCache, TransformedData
from benchbench.inference.inputs import PluginInputs
from benchbench.inference.method import Method
from benchbench.inference.plugin_output import as_matrix, expand_to_all_sets, validate_plugin_output
from benchbench.inference.seeding import RngFactory
from benchbench.kernels.threads import map_in_threads
from benchbench.model.arrays import Ids, Indices, Matrix, as_readonly
from benchbench.model.results import SampleScores
from benchbench.model.sparse import SparseValues
from benchbench.plugins.input_providers import SCORE_PROVIDERS

_SCORES_PER_CHUNK = 1 << 20


def compute_scores(
    method: Method, cache: DatasetCache, rng_factory: RngFactory
) -> tuple[SampleScores, str]:
    """Return the sets × samples scores, NaN where undefined, and the transform of the counts."""
    scorer = Scorer.create(method, cache, rng_factory)
    cache, transform = scorer.cache, scorer.transformed.transform

    def compute() -> Matrix:
        return as_readonly(np.ascontiguousarray(scorer.concatenate_chunks(scorer.iter_chunks())))

    key = ("scores", method.plugin, repr(scorer.method.configured.options), transform)
    scores = compute() if "rng" in method.plugin.inputs else cache.get_or_compute(key, compute)
    return SampleScores(scores, scorer.names, cache.data), transform


@dataclass(frozen=True, eq=False)
class Scorer:
    """A score method bound to the dataset that it will score."""

    method: Method
    cache: DatasetCache
    transformed: TransformedData
    rng_factory: RngFactory

    @classmethod
    def create(cls, method: Method, cache: DatasetCache, rng_factory: RngFactory) -> Scorer:
        check_applicable(method, cache.data, cache.sets, as_test=False)
        method = method.with_universe(cache.data.universe)
        cache = cache.apply_settings(method)
        transformed = cache.get_transformed_data(method.transform, blind=True)
        return cls(method, cache, transformed, rng_factory)

    @property
    def names(self) -> Ids:
        """The row names of the scores."""
        by_gene = self.method.tags.rows == "genes"
        return self.transformed.data.genes if by_gene else self.transformed.sets.names

    @property
    def is_chunked(self) -> bool:
        return self.method.accepts_chunks(self.transformed.data)

    def concatenate_chunks(self, chunks: Iterator[tuple[Indices, Matrix]]) -> Matrix:
        if not self.is_chunked:
            ((_, scores),) = chunks
            return scores
        scores = np.empty((self.transformed.data.n_samples, self.names.size))
        for samples, chunk in chunks:
            scores[samples] = chunk.T
        return scores.T

    def iter_chunks(self) -> Iterator[tuple[Indices, Matrix]]:
        """Yield `(sample indices, scores)` until all samples are scored. Empty cells score NaN."""
        data = self.transformed.data
        if not self.is_chunked:
            yield np.arange(data.n_samples), self._compute_scores(data.samples, gene_moments=None)
            return
        values = SparseValues.from_matrix(data.stored_matrix)

        def score_chunk(samples: Indices) -> tuple[Indices, Matrix]:
            chunk = values.read_chunk(samples)
            scores = self._compute_scores(data.samples[samples], expression=chunk.T)
            if data.cells and (is_empty := np.diff(chunk.indptr) == 0).any():
                scores = np.where(is_empty, np.nan, scores)
            return samples, scores

        chunk_samples = values.split_samples(max(_SCORES_PER_CHUNK // max(self.names.size, 1), 1))
        # The first chunk runs alone to fill the caches. Random draws require sequential execution.
        yield from map(score_chunk, chunk_samples[:1])
        map_chunks = map if "rng" in self.method.plugin.inputs else map_in_threads
        yield from map_chunks(score_chunk, chunk_samples[1:])

    def _compute_scores(self, samples: Ids, **computed: Any) -> Matrix:
        method, transformed = self.method, self.transformed
        by_gene, is_nonempty = method.tags.rows == "genes", transformed.sets.sizes > 0
        sets = self.cache.select_sets(transformed.sets, is_nonempty)
        if not (by_gene or len(sets)):
            return np.full((self.names.size, samples.size), np.nan)
        row_names = self.names if by_gene else sets.names
        inputs = PluginInputs(
            SCORE_PROVIDERS, method, transformed, sets, self.rng_factory, computed
        )
        with validate_plugin_output(method.plugin, row_names):
            scores = as_matrix(method.configured.call(inputs), row_names, samples)
        return scores if by_gene else expand_to_all_sets(scores, is_nonempty)
