"""Set tests on the SAM statistic, difference / (standard error + s0): GSA and SAM-GS."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.genewise.contrast import GroupContrast
from benchbench.genewise.sam import choose_s0
from benchbench.kernels.compiled import kernel, reduction_kernel
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.resampling.p_values import Rows

_TOLERANCE = 1e-12


@dataclass(frozen=True)
class _PreparedSam:
    """The contrast and sets, restricted to the genes that belong to at least one set."""

    contrast: GroupContrast
    sets: GeneSets
    s0: float


def _report_s0(prepared: _PreparedSam) -> dict[str, Vector]:
    return {"s0": np.full(len(prepared.sets), prepared.s0)}


def _prepare_gsa(expression: Matrix, design: Design, sets: GeneSets) -> _PreparedSam:
    if len(sets) < 2:
        raise NotApplicableError(
            "gsa compares each set with the members of all sets, so it requires at least 2 sets, "
            f"got {len(sets)}."
        )
    genes, compact_sets = sets.drop_unused_genes()
    contrast = GroupContrast(expression[genes], design.blocks, design.nuisance)
    return _PreparedSam(contrast, compact_sets, choose_s0(contrast, design.labeling))


@register.statistic(
    null="competitive",
    tail="doubled",
    counts="vst",
    designs="contrast",
    prepare=_prepare_gsa,
    finish=_report_s0,
    threadsafe=True,
    citation="Efron and Tibshirani (2007), Annals of Applied Statistics 1:107-129",
)
def gsa(labelings: Matrix, prepared: _PreparedSam, open_sets: Rows) -> Matrix:
    """GSA: the restandardised maxmean of the members' SAM statistics.

    The positive and the negative parts of the statistics are averaged over a set, and each is
    standardised by its mean and sd over the members of all sets, repeats included. The larger is
    the score, negated if it is the negative part. So a set competes with the rest of its
    collection, not with all genes, and its p-value depends on that collection. s0 is chosen once,
    under the observed labels. Pairs give the paired statistic.
    """
    sets, subset = prepared.sets, prepared.sets.take(open_sets)
    z = prepared.contrast.compute_t(labelings, prepared.s0)
    moments = _compute_collection_moments(z, sets.frequencies / sets.members.size)
    genes, subset = subset.drop_unused_genes()
    member_z = np.ascontiguousarray(z.T if genes.size == sets.n_genes else z.T[genes])
    return _compute_maxmean(member_z, subset.members, subset.offsets, moments, sets.members.size)


@reduction_kernel
def _compute_collection_moments(z: Matrix, weights: Vector) -> Matrix:
    """Return 4 × permutations: mean and mean square of the positive, then the negative parts."""
    moments = np.empty((4, z.shape[0]))
    for b in range(z.shape[0]):
        up_mean = up_square = down_mean = down_square = 0.0
        for g in range(z.shape[1]):
            up, down = max(z[b, g], 0.0), max(-z[b, g], 0.0)
            up_mean += weights[g] * up
            up_square += weights[g] * up * up
            down_mean += weights[g] * down
            down_square += weights[g] * down * down
        moments[0, b], moments[1, b] = up_mean, up_square
        moments[2, b], moments[3, b] = down_mean, down_square
    return moments


@kernel
def _compute_maxmean(
    z: Matrix, members: Indices, offsets: Indices, moments: Matrix, member_count: int
) -> Matrix:
    """Return scores (sets × permutations) from `z` (genes × permutations)."""
    batch_size = z.shape[1]
    scales = np.zeros((2, batch_size))
    for part in range(2):
        for b in range(batch_size):
            mean, square = moments[2 * part, b], moments[2 * part + 1, b]
            if square - mean**2 > _TOLERANCE * square:
                scales[part, b] = 1 / np.sqrt(
                    (square - mean**2) * member_count / (member_count - 1)
                )
    scores = np.empty((offsets.size - 1, batch_size))
    up_sums = np.empty(batch_size)
    down_sums = np.empty(batch_size)
    for s in range(scores.shape[0]):
        up_sums[:], down_sums[:] = 0.0, 0.0
        for i in range(offsets[s], offsets[s + 1]):
            row = z[members[i]]
            for b in range(batch_size):
                up_sums[b] += max(row[b], 0.0)
                down_sums[b] += max(-row[b], 0.0)
        inverse_size = 1 / (offsets[s + 1] - offsets[s])
        for b in range(batch_size):
            up = (up_sums[b] * inverse_size - moments[0, b]) * scales[0, b]
            down = (down_sums[b] * inverse_size - moments[2, b]) * scales[1, b]
            # A tie scores 0, so that swapping the groups only negates the score.
            is_tie = abs(up - down) <= _TOLERANCE
            scores[s, b] = 0.0 if is_tie else (up if up > down else -down)
    return scores


def _prepare_samgs(
    expression: Matrix, design: Design, sets: GeneSets, s0: Annotated[float, Ge(0)] | None = None
) -> _PreparedSam:
    if s0 is None:
        s0 = choose_s0(GroupContrast(expression, design.blocks, design.nuisance), design.labeling)
    genes, compact_sets = sets.drop_unused_genes()
    return _PreparedSam(
        GroupContrast(expression[genes], design.blocks, design.nuisance), compact_sets, s0
    )


@register.statistic(
    null="self-contained",
    tail="upper",
    counts="log_cpm",
    designs="contrast",
    prepare=_prepare_samgs,
    finish=_report_s0,
    threadsafe=True,
    citation="Dinu et al. (2007), BMC Bioinformatics 8:242",
)
def samgs(labelings: Matrix, prepared: _PreparedSam, open_sets: Rows) -> Matrix:
    """SAM-GS: the sum of the members' squared SAM statistics.

    The null is that no gene of the set differs between the groups. Changes up and down add, so it
    has no direction, and one strongly changed gene can make a set significant. Pairs give the
    paired statistic.

    s0: added to every standard error. By default SAM's rule chooses it from all genes, once, under
        the observed labels. EnrichmentBrowser applies that rule to the inverted ratio, and so
        arrives at another value.
    """
    z = prepared.contrast.compute_t(labelings, prepared.s0)
    genes, sets = prepared.sets.take(open_sets).drop_unused_genes()
    return sets.sum(np.square(z.T if genes.size == z.shape[1] else z.T[genes], order="C"))
