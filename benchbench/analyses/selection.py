"""Select the rows of a score matrix with the lowest p-values."""

import numpy as np

from benchbench.model.arrays import Indices, Vector
from benchbench.model.errors import NotApplicableError


def select_top_rows(p_value: Vector, top: int) -> Indices:
    """Return the indices of the `top` lowest p-values, in stable ascending order."""
    tested_count = np.count_nonzero(~np.isnan(p_value))
    if tested_count < top:
        raise NotApplicableError(
            f"`top` is {top}, but only {tested_count} of {p_value.size} rows of scores have a "
            f"p-value. Set `top` below {tested_count + 1}, or supply more sets."
        )
    return np.argsort(p_value, kind="stable")[:top]
