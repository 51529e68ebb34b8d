"""A failed method run. Failures are reported but not cached, so the next run retries them."""

from dataclasses import dataclass
from typing import Literal

FailureKind = Literal["error", "crash", "timeout", "memory"]


@dataclass(frozen=True, slots=True)
class Failure:
    """`trial_number` is relative to the grid point, and `method` is an index in its experiment."""

    grid_point: int
    trial_number: int
    key: int
    method: int
    kind: FailureKind
    message: str
