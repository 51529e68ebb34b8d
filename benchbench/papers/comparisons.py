"""Expand a comparison expression such as `a,b > c > all others`, and estimate its differences."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from benchbench.engine.evaluate.rules import Estimate
from benchbench.model.errors import InputError
from benchbench.papers.claim import RELATION, Claim, Selection
from benchbench.papers.observations import ItemResults, Observations, as_estimate, format_selection
from benchbench.papers.rules import compute_z_score

_ALL_OTHERS = "all others"


@dataclass(frozen=True)
class ComparedPair:
    first: Selection
    relation: str
    second: Selection
    label: str


def list_grid_points(claim: Claim, results: ItemResults) -> list[Selection]:
    """Return a selection for each combination of the values of `claim.each`."""
    explicit_values = {key: values for key, values in claim.each.items() if values is not None}
    points = [
        dict(zip(explicit_values, combination, strict=True))
        for combination in product(*explicit_values.values())
    ]
    if not (inferred_columns := [key for key in claim.each if key not in explicit_values]):
        return points
    words = [word for side in _parse_sides(claim) for word in side if word != _ALL_OTHERS]
    example = _resolve_term(claim, words[0]) if claim.chain else {}
    return [
        point | level
        for point in points
        for level in results.list_levels(claim.where | point | example, inferred_columns)
    ]


def iter_compared_pairs(claim: Claim, results: ItemResults) -> Iterator[ComparedPair]:
    sides = _parse_sides(claim)
    relations = RELATION.findall(claim.chain)
    for point in list_grid_points(claim, results):
        base_selection = claim.where | point
        terms = [_resolve_side(claim, side, base_selection, results) for side in sides]
        suffix = f" at {format_selection(point)}" if point else ""
        for relation, (left, right) in zip(relations, pairwise(terms), strict=True):
            for a, b in product(left, right):
                yield ComparedPair(
                    base_selection | left[a],
                    relation,
                    base_selection | right[b],
                    f"{a} − {b}{suffix}",
                )


def _parse_sides(claim: Claim) -> list[list[str]]:
    return [[word.strip() for word in side.split(",")] for side in RELATION.split(claim.chain)[::2]]


def _resolve_term(claim: Claim, word: str) -> Selection:
    if word in claim.terms:
        return claim.terms[word]
    key, _, value = word.rpartition("=")
    return {claim.names.get(key, key) or claim.over: claim.names.get(value, value)}


def _resolve_side(
    claim: Claim, side: list[str], base: Selection, results: ItemResults
) -> dict[str, Selection]:
    terms = {word: _resolve_term(claim, word) for word in side if word != _ALL_OTHERS}
    if _ALL_OTHERS not in side:
        return terms
    levels = (
        _resolve_term(claim, word).get(claim.over, [])
        for other_side in _parse_sides(claim)
        for word in other_side
    )
    named_levels = {str(value) for values in levels for value in np.ravel(values)}
    all_levels = {
        str(level[claim.over]): level for level in results.list_levels(base, [claim.over])
    }
    if all_levels.keys() <= named_levels:
        raise InputError(
            f"`{_ALL_OTHERS}` is empty: the comparison already names every {claim.over}."
        )
    return terms | {name: level for name, level in all_levels.items() if name not in named_levels}


def estimate_difference(
    claim: Claim, pair: ComparedPair, results: ItemResults
) -> tuple[Estimate, float]:
    """Return first minus second, and the value of the second, which scales a relative margin."""
    if claim.even is not None:
        return _estimate_from_pairwise_metric(claim.even, pair, results), claim.even
    first, second = (
        results.get_observations(selection, claim.units, claim.times)
        for selection in (pair.first, pair.second)
    )
    if isinstance(first, Observations) and isinstance(second, Observations):
        return first.subtract(second), second.estimate().value
    paired_difference = _find_paired_difference(pair, results, claim.times)
    return paired_difference or as_estimate(first).subtract(as_estimate(second)), as_estimate(
        second
    ).value


def _find_paired_difference(
    pair: ComparedPair, results: ItemResults, times: float
) -> Estimate | None:
    """Return the estimate `METRIC_difference` against the second method, if there is one.

    Evaluators provide it for some metrics that have no per-repetition values.
    """
    other = pair.second.get("method")
    if not isinstance(other, str) or pair.first | {"method": other} != pair.second:
        return None
    selection = pair.first | {"metric": f"{pair.first['metric']}_difference", "other": other}
    try:
        return as_estimate(results.get_observations(selection, times=times))
    except InputError:
        return None


def _estimate_from_pairwise_metric(
    even: float, pair: ComparedPair, results: ItemResults
) -> Estimate:
    selection = pair.first | {"other": pair.second.get("method")}
    estimate = as_estimate(results.get_observations(selection))
    difference, se = estimate.value - even, estimate.se
    if np.isnan(se):
        p_values = results.get_observations(selection | {"metric": f"{selection['metric']}_p"})
        z = compute_z_score(as_estimate(p_values).value)
        se = abs(difference) / z if z else np.inf
    return Estimate(difference, se, estimate.n)


def run_pair_test(claim: Claim, pair: ComparedPair, results: ItemResults) -> tuple[float, float]:
    """Return a two-sided p-value and its normal deviate, negative if it opposes the claim."""
    from scipy import stats

    if claim.using == "paired":
        estimate, _ = estimate_difference(claim, pair, results)
        p_value, effect = estimate.p_value, estimate.value
    else:
        first, second = (
            results.get_observations(selection, claim.units)
            for selection in (pair.first, pair.second)
        )
        if not (isinstance(first, Observations) and isinstance(second, Observations)):
            raise InputError(
                f"`using: {claim.using}` needs a metric with per-trial values, or `units`."
            )
        a, b = first.values, second.values
        if claim.using == "welch":
            # Use the moments, since `ttest_ind` warns if a method's values are constant.
            moments = [m for x in (a, b) for m in (x.mean(), x.std(ddof=1), x.size)]
            effect, p_value = stats.ttest_ind_from_stats(*moments, equal_var=False)
        else:
            statistic, p_value = stats.mannwhitneyu(a, b)
            effect = statistic - a.size * b.size / 2
    return float(p_value), compute_z_score(p_value) * (
        1 if pair.relation == "~" else np.sign(effect)
    )
