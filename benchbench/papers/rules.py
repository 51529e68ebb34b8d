"""Decision rules from estimates to verdicts. All margins are fixed here, never by a claim."""

from collections.abc import Sequence
from decimal import Decimal
from math import isnan, log, log10, sqrt
from typing import Literal, get_args

from scipy import special

from benchbench.engine.evaluate.rules import Estimate
from benchbench.model.results import DEFAULT_ALPHA

Verdict = Literal["agrees", "differs", "undecided", "not_comparable", "not_run"]
Scale = Literal["rate", "percent", "amount", "score", "correlation", "exact", "p"]

VERDICTS = get_args(Verdict)
UNIFORM_MARGIN = 0.1
# (absolute, relative) margins by scale. The larger of the two applies.
MARGINS: dict[Scale, tuple[float, float]] = {
    "rate": (0.02, 0.2),
    "percent": (2.0, 0.2),
    "amount": (0.0, 0.2),
    "score": (0.0, 0.1),
    "correlation": (0.05, 0.0),
    "exact": (0.0, 0.0),
    "p": (0.0, 0.5),
}
# The cap on a margin relative to its value, so that neither 0 nor twice the value agrees.
_MAX_RELATIVE_MARGIN = 0.5
_MIN_P_VALUE = 1e-300


def compute_margin(scale: Scale, value: float, about: bool = False) -> float:
    """Return the equivalence margin for `value`; the absolute margin if `value` is 0."""
    absolute_margin, relative_margin = MARGINS[scale]
    margin = max(absolute_margin, relative_margin * abs(value)) * (2 if about else 1)
    return min(margin, _MAX_RELATIVE_MARGIN * abs(value)) if value else margin


def compute_rounding_error(text: str) -> float:
    """Return half a unit in the last printed digit; 0 for an integer."""
    return 0.0 if text.isdigit() else 10.0 ** int(Decimal(text).as_tuple().exponent) / 2


def evaluate_equivalence(
    difference: Estimate, margin: float, rounding_error: float = 0.0, n_comparisons: int = 1
) -> Verdict:
    """Test whether `difference` is within ± `margin`, its interval widened by `rounding_error`.

    n_comparisons: the number of comparisons that could refute the claim (Bonferroni correction).
    """
    low, high = difference.compute_interval()
    if -margin <= low - rounding_error and high + rounding_error <= margin:
        return "agrees"
    low, high = difference.compute_interval(DEFAULT_ALPHA / n_comparisons)
    return (
        "differs"
        if low - rounding_error > margin or high + rounding_error < -margin
        else "undecided"
    )


def evaluate_superiority(
    difference: Estimate, margin: float | None = None, n_comparisons: int = 1
) -> Verdict:
    """Test whether `difference` exceeds 0 or, given `margin`, is at least `-margin`."""
    low = difference.compute_interval()[0]
    high = difference.compute_interval(DEFAULT_ALPHA / n_comparisons)[1]
    if margin is None:
        return "agrees" if low > 0 else "differs" if high <= 0 else "undecided"
    return "agrees" if low >= -margin else "differs" if high < -margin else "undecided"


def compare_p_values(p_value: float, reference: float) -> Verdict:
    """Compare two p-values. They are unstable, so `differs` takes an order of magnitude or more."""
    if isnan(p_value) or isnan(reference):
        return "undecided"
    log_p, log_reference = (log10(max(value, _MIN_P_VALUE)) for value in (p_value, reference))
    if abs(log_p - log_reference) > max(1, 0.2 * abs(log_reference)):
        return "differs"
    is_near = abs(p_value - reference) <= compute_margin("p", reference) and (
        p_value < DEFAULT_ALPHA
    ) == (reference < DEFAULT_ALPHA)
    return "agrees" if is_near else "undecided"


def evaluate_uniformity(distance: float, n: int, n_comparisons: int = 1) -> tuple[Verdict, float]:
    """Test the Kolmogorov `distance` of n p-values from uniform. Return the verdict and the band.

    The band is the simultaneous confidence band of Dvoretzky, Kiefer and Wolfowitz.
    """
    band, adjusted_band = (
        sqrt(log(2 * count / DEFAULT_ALPHA) / (2 * n)) for count in (1, n_comparisons)
    )
    if distance + band <= UNIFORM_MARGIN:
        return "agrees", band
    return "differs" if distance > adjusted_band else "undecided", adjusted_band


def compute_z_score(p_value: float) -> float:
    """Return the normal deviate of a two-sided p-value. Its standard error is 1."""
    return -special.ndtri(max(p_value, _MIN_P_VALUE) / 2)


def evaluate_p_value_bound(z: float, bound: float, n_comparisons: int = 1) -> Verdict:
    """Test p < `bound`, for `z` positive in the claim's direction. A near miss is undecided."""
    if z > compute_z_score(bound):
        return "agrees"
    return (
        "differs"
        if z + compute_z_score(DEFAULT_ALPHA / n_comparisons) < compute_z_score(bound)
        else "undecided"
    )


def combine_verdicts(verdicts: Sequence[Verdict], min_fraction: float | None = None) -> Verdict:
    """Return the verdict on all comparisons, or on more than `min_fraction` of them."""
    total = len(verdicts)
    required_count = total if min_fraction is None else int(min_fraction * total) + 1
    if verdicts.count("agrees") >= required_count:
        return "agrees"
    return "differs" if total - verdicts.count("differs") < required_count else "undecided"
