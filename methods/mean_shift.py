"""A worked example: a statistic, whose p-values come from the framework's permutations."""

from benchbench import register


@register.statistic(null="self-contained", tail="absolute")
def mean_shift(expression, labelings, sets):
    """The difference between the groups in a set's mean expression.

    The null is that no gene of the set differs between the groups. Equal shifts up and down
    cancel, and go undetected.
    """
    controls = 1 - labelings
    contrasts = labelings / labelings.sum(axis=0) - controls / controls.sum(axis=0)
    return sets.mean(expression) @ contrasts
