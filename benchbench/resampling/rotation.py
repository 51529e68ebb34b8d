"""Rotation tests (Langsrud 2005), which replace the tested effect by a random direction."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchbench.kernels.threads import map_in_threads, split_range
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.results import SetResult
from benchbench.resampling.p_values import ResampleBudget, Rows, compute_sequential_p_values

_VALUES_PER_BATCH = 1 << 16

# The genes of some sets, and a function from rotations × those genes to sets × rotations.
Summary = tuple[Indices | slice, Callable[[Matrix], Matrix]]


def run_rotation_test(
    make_summary: Callable[[Rows], Summary],
    observed: Vector,
    effects: Matrix,
    n_tested: int,
    budget: ResampleBudget,
    rng: np.random.Generator,
) -> SetResult:
    """Return upper-tail p-values of `observed` under random rotations of `effects`.

    All genes share each rotation, which preserves their correlation. A summary function receives
    the rotated tested effects (see `get_tested_effects`) and must be thread-safe. They are in
    single precision, whose rounding error is far below the Monte Carlo error.

    effects: genes × (tested columns + residual df).
    """
    dimension = effects.shape[1]

    def sample_null(start: int, stop: int, rows: Rows) -> Iterator[Matrix]:
        genes, summary = make_summary(rows)
        transposed_effects = np.ascontiguousarray(effects[genes].T, dtype=np.float32)
        max_width = max(transposed_effects.shape[1], observed[rows].size, 1)
        min_batch_size = 64 if dimension > 128 else 16  # amortises the pass over the effects
        batch_size = min(max(_VALUES_PER_BATCH // max_width // 8 * 8, min_batch_size), 512)

        def compute_batch(frames: Matrix) -> Matrix:
            rotated_effects: Any = (
                frames.reshape(-1, dimension).astype(np.float32) @ transposed_effects
            )
            return summary(_combine_effects(rotated_effects.reshape(len(frames), n_tested, -1)))

        sizes = (chunk.stop - chunk.start for chunk in split_range(stop - start, batch_size))
        return map_in_threads(
            compute_batch, (_sample_frames(size, n_tested, dimension, rng) for size in sizes)
        )

    return compute_sequential_p_values(observed, sample_null, budget, "upper")


def get_tested_effects(effects: Matrix, n_tested: int) -> Matrix:
    """Return the unrotated effect of one tested column, or the norm of several, as 1 × genes."""
    return _combine_effects(effects.T[None, :n_tested])


def _combine_effects(effects: Matrix) -> Matrix:
    if effects.shape[1] == 1:
        return effects[:, 0]
    return np.sqrt(np.einsum("rkg,rkg->rg", effects, effects))


def _sample_frames(count: int, n_tested: int, dimension: int, rng: np.random.Generator) -> Matrix:
    """Sample `count` uniform orthonormal frames. The sequence does not depend on the batching."""
    vectors = rng.standard_normal((count, n_tested, dimension))
    if n_tested == 1:
        return vectors / np.linalg.norm(vectors, axis=2, keepdims=True)
    return np.linalg.qr(vectors.transpose(0, 2, 1))[0].transpose(0, 2, 1)
