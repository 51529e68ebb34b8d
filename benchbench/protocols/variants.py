"""Option types and variant lists shared by the protocol steps."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt, Le

from benchbench.model.trial import Tags
from benchbench.plugins.options import OptionError

Count = Annotated[int, Ge(1), Le(1_000_000)]
Fraction = Annotated[float, Gt(0), Le(1)]
RngForTags = Callable[[Tags], np.random.Generator]


def enumerate_variants(tag: str, times: int, **settings: object) -> list[Tags]:
    """Return `times` variants with the tags `settings`, and `tag` numbered from 1."""
    return [{**settings, tag: number} for number in range(1, times + 1)]


def enumerate_levels(
    tag: str, times: int, setting: str, levels: float | tuple[float, ...]
) -> list[Tags]:
    """Return `times` variants for each of one or several `levels` of the tag `setting`."""
    return [
        tags
        for level in np.atleast_1d(levels).tolist()
        for tags in enumerate_variants(tag, times, **{setting: level})
    ]


def list_reference_variants(is_enabled: bool) -> list[Tags]:
    """Return the variant for the unmodified data, which evaluators use as a reference."""
    return [{"role": "full"}] if is_enabled else []


def is_reference(variant: Tags) -> bool:
    return variant.get("role") == "full"


def check_distinct_values(option: str, values: Sequence[object]) -> None:
    if not values or len(set(values)) < len(values):
        raise OptionError(
            f"`{option}` must be a non-empty list of distinct values; got {list(values)}.",
            option,
        )
