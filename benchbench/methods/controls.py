"""Negative controls: methods that ignore the data and give a baseline for each metric."""

import numpy as np

from benchbench import register
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult


@register.test(null="both", counts="counts", directional=False, designs="any", control=True)
def random(sets: GeneSets, rng: np.random.Generator) -> SetResult:
    """A control that draws each p-value from the uniform distribution, ignoring the data.

    Its type I error and its power both equal alpha, so it gives the chance value of each metric.
    """
    return SetResult(1 - rng.random(len(sets)))


@register.test(null="both", counts="counts", directional=False, designs="any", control=True)
def set_size(sets: GeneSets) -> SetResult:
    """A control that ranks sets by size alone, the largest first.

    Its p-value is the fraction of sets that are at least as large. A metric on which it does well
    rewards a bias towards large sets.
    """
    smaller_counts = np.searchsorted(np.sort(sets.sizes), sets.sizes)
    return SetResult((len(sets) - smaller_counts) / len(sets), sets.sizes.astype(np.float64))


@register.test(null="both", counts="counts", directional=False, designs="any", control=True)
def gene_frequency(sets: GeneSets) -> SetResult:
    """A control that ranks sets by how many sets contain their genes, the most first.

    The statistic is the mean log number of sets per member, and the p-value is the fraction of
    sets with at least that mean. A metric on which it does well rewards well-studied genes.
    """
    # Rounding keeps ties that the order of summation would break.
    scores = sets.mean(np.log(np.maximum(sets.frequencies, 1))).round(9)
    return SetResult((len(sets) - np.searchsorted(np.sort(scores), scores)) / len(sets), scores)
