"""A worked example: a score. Try `benchbench run quickstart --add mean_z`."""

from benchbench import register


@register.score()
def mean_z(expression, sets, clip: float = 3.0):
    """The mean of a set's standardised genes, in each sample.

    clip: the maximum absolute z-score of one value.
    """
    deviations = expression - expression.mean(axis=1, keepdims=True)
    sds = expression.std(axis=1, keepdims=True)
    z = deviations / sds.clip(min=1e-12)
    return sets.mean(z.clip(-clip, clip))
