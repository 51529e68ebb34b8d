"""A method for benchbench, found through the entry point in pyproject.toml."""

import numpy as np

from benchbench import register


@register.score()
def median_z(expression, sets):
    """The median of a set's standardised genes, in each sample."""
    centred = expression - expression.mean(axis=1, keepdims=True)
    z = centred / expression.std(axis=1, keepdims=True).clip(min=1e-12)
    return np.array([np.median(z[rows], axis=0) for rows in sets])
