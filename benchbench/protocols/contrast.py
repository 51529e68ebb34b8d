"""Helpers for the steps that work on the real effect of one contrast."""

from functools import lru_cache

from benchbench.model.arrays import Matrix
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.protocols.group_effect import compute_log_values


def require_single_contrast(data: Dataset, step_name: str) -> Design:
    if data.design is None or data.design.n_tested > 1:
        raise InputError(
            f"{step_name} needs samples with two groups or one contrast, got "
            f"{data.kind.description} with {data.design.n_tested if data.design else 0} tested "
            "columns."
        )
    return data.design


@lru_cache(maxsize=1)
def get_cached_log_values(data: Dataset) -> Matrix:
    """Return `compute_log_values(data)`, computed once for all variants of a step."""
    return compute_log_values(data)
