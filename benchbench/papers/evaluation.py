"""Evaluate one claim against a run's results."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from benchbench.engine.evaluate.rules import Estimate
from benchbench.model.errors import InputError
from benchbench.model.results import DEFAULT_ALPHA
from benchbench.papers import rules
from benchbench.papers.claim import Claim, DataOrigin, Selection
from benchbench.papers.comparisons import (
    estimate_difference,
    iter_compared_pairs,
    list_grid_points,
    run_pair_test,
)
from benchbench.papers.observations import ItemResults, Observations, as_estimate, format_selection
from benchbench.papers.rules import Verdict

_VERDICTS_WORST_FIRST = ("differs", "undecided", "agrees")


@dataclass(frozen=True)
class ClaimResult:
    """A verdict and its supporting numbers. `basis` describes the comparison.

    support: orders the comparisons that have the same verdict; the lowest is reported.
    is_mistake: the claim selects no result, or is otherwise invalid for these results.
    """

    verdict: Verdict
    basis: str
    ours: float = np.nan
    se: float = np.nan
    reference: float = np.nan
    margin: float = np.nan
    kind: str = ""
    data: DataOrigin | None = None
    support: float = 0.0
    is_mistake: bool = False


def evaluate_claim(
    claim: Claim, results: ItemResults, data: DataOrigin, reduced: bool = False
) -> ClaimResult:
    """Return the claim's result; undecided if the run was `reduced` from the paper's size."""
    data = claim.data or data
    if claim.not_run:
        return ClaimResult("not_run", claim.not_run, data=data)
    try:
        data = "partial" if data == "original" and results.is_partial(claim.where) else data
        result = _ClaimEvaluator(claim, results, data).evaluate()
    except InputError as error:
        is_absent = data == "partial" and "dataset" in claim.where
        basis = f"{'Its dataset is unavailable' if is_absent else claim.line}: {error}"
        result = ClaimResult("not_run", basis, is_mistake=not is_absent)
        if not claim.not_comparable:
            return replace(result, data=data)
    if reason := _explain_not_comparable(claim, data, result):
        return ClaimResult("not_comparable", reason, result.ours, result.se, data=data)
    if reduced:
        result = replace(
            result, verdict="undecided", basis="A run of reduced size decides no claim."
        )
    return replace(result, data=data)


def _explain_not_comparable(claim: Claim, data: DataOrigin, result: ClaimResult) -> str:
    if claim.not_comparable or claim.kind in ("ordering", "shape"):
        return claim.not_comparable
    if data == "substitute":
        return "Ours is from substitute data."
    if data != "partial" or claim.authors or not (claim.value or claim.test):
        return ""
    # Missing studies can only widen a range, so an extreme is comparable once the estimate reaches
    # it.
    direction = {"min": -1, "max": 1}.get(claim.where.get("summary", ""), 0)
    is_reached = direction and (
        result.verdict == "agrees" or direction * (result.ours - result.reference) > 0
    )
    return "" if is_reached else "Ours is from part of the datasets."


@dataclass
class _ClaimEvaluator:
    claim: Claim
    results: ItemResults
    data: DataOrigin

    def evaluate(self) -> ClaimResult:
        claim = self.claim
        if claim.wins:
            return self._evaluate_wins()
        comparisons = list(
            self._evaluate_tests()
            if claim.test
            else self._evaluate_order()
            if claim.order
            else self._evaluate_grid_points()
        )
        weakest = min(
            comparisons,
            key=lambda result: (_VERDICTS_WORST_FIRST.index(result.verdict), result.support),
        )
        if len(comparisons) == 1:
            return weakest
        verdicts = [result.verdict for result in comparisons]
        summary = f"Of {len(comparisons)} comparisons, {verdicts.count('agrees')} hold and "
        summary += f"{verdicts.count('differs')} fail. The weakest: {weakest.basis}"
        return replace(
            weakest, verdict=rules.combine_verdicts(verdicts, claim.at_least), basis=summary
        )

    def _evaluate_grid_points(self) -> Iterator[ClaimResult]:
        claim = self.claim
        points = list_grid_points(self.claim, self.results)
        evaluate_point = (
            self._evaluate_uniformity
            if claim.uniform
            else self._evaluate_bound
            if claim.bound
            else self._evaluate_number
        )
        for point in points:
            result = evaluate_point(claim.where | point, len(points))
            yield replace(
                result, basis=(f"At {format_selection(point)}: " if point else "") + result.basis
            )

    def _resolve_missing_se(self, estimate: Estimate) -> Estimate:
        """Treat a single real dataset as exact. A single simulated one has an unknown error."""
        is_exact = estimate.n == 1 and np.isnan(estimate.se) and self.data != "simulated"
        return replace(estimate, se=0.0) if is_exact else estimate

    def _evaluate_number(self, selection: Selection, n_comparisons: int) -> ClaimResult:
        claim = self.claim
        observed = self.results.get_observations(selection, claim.units, claim.times)
        if isinstance(observed, Observations) and claim.authors:
            paired_results = self.results.pair_with_authors(claim.authors)
            our_values, author_values = (
                results.get_observations(selection, times=claim.times) for results in paired_results
            )
            assert isinstance(our_values, Observations) and isinstance(author_values, Observations)
            difference = our_values.subtract(author_values)
            estimate = replace(our_values.estimate(), se=difference.se)
            name = f"the authors' on the same {difference.n} studies"
            return _compare_with_reference(
                estimate,
                author_values.estimate().value,
                difference,
                name,
                claim.scale,
                n_comparisons=n_comparisons,
            )
        estimate = self._resolve_missing_se(as_estimate(observed))
        if (
            isinstance(observed, Observations)
            and observed.units_are_studies
            and observed.units.is_unique
        ):
            estimate = replace(estimate, se=0.0)  # same studies as the paper: no sampling error
        return self._compare_with_published(estimate, claim.scale, n_comparisons)

    def _compare_with_published(
        self, estimate: Estimate, scale: rules.Scale, n_comparisons: int = 1
    ) -> ClaimResult:
        claim = self.claim
        published = float(self.claim.value)
        if scale == "p":
            return replace(
                _compare_p_values(estimate.value, published, "Compared as p-values."),
                se=estimate.se,
            )
        rounding_error = (
            0.0 if claim.about or scale == "exact" else rules.compute_rounding_error(claim.value)
        )
        se = np.hypot(estimate.se, estimate.se if claim.paper_se is None else claim.paper_se)
        difference = Estimate(estimate.value - published, se, estimate.n)
        return _compare_with_reference(
            estimate,
            published,
            difference,
            "published",
            scale,
            claim.about,
            rounding_error,
            n_comparisons,
        )

    def _evaluate_bound(self, selection: Selection, n_comparisons: int) -> ClaimResult:
        claim, (relation, text) = self.claim, self.claim.bound.split()
        estimate = self._resolve_missing_se(
            as_estimate(self.results.get_observations(selection, claim.units, claim.times))
        )
        excess = replace(
            estimate, value=(estimate.value - float(text)) * (1 if relation[0] == ">" else -1)
        )
        margin = rules.compute_margin(claim.scale, float(text)) if relation.endswith("=") else None
        verdict = rules.evaluate_superiority(excess, margin, n_comparisons)
        basis = f"Ours is {_format_estimate(estimate)}."
        return ClaimResult(
            verdict,
            basis,
            estimate.value,
            estimate.se,
            float(text),
            margin or 0,
            support=excess.value,
        )

    def _evaluate_uniformity(self, selection: Selection, n_comparisons: int) -> ClaimResult:
        histogram = self.results.get_histogram(selection)
        fractions = histogram["value"].to_numpy(float) / len(histogram)
        n = max(int(histogram["n"].min()), 1)
        distance = np.abs(np.cumsum(fractions - 1 / len(histogram))).max()
        verdict, band = rules.evaluate_uniformity(distance, n, n_comparisons)
        basis = f"The largest gap from uniform is {distance:.3g}; chance explains {band:.2g}."
        return ClaimResult(
            verdict, basis, distance, 0.5 / np.sqrt(n), 0, rules.UNIFORM_MARGIN, support=-distance
        )

    def _evaluate_order(self) -> Iterator[ClaimResult]:
        pairs = list(iter_compared_pairs(self.claim, self.results))
        for pair in pairs:
            difference, reference = estimate_difference(self.claim, pair, self.results)
            difference = self._resolve_missing_se(difference)
            margin = (
                None if pair.relation == ">" else rules.compute_margin(self.claim.scale, reference)
            )
            if pair.relation == "~":
                verdict = rules.evaluate_equivalence(
                    difference, margin or 0, n_comparisons=len(pairs)
                )
                support = -abs(difference.value)
            else:
                verdict = rules.evaluate_superiority(difference, margin, len(pairs))
                support = difference.compute_interval()[0]
            basis = f"{pair.label} is {_format_estimate(difference)}."
            yield ClaimResult(
                verdict, basis, difference.value, difference.se, 0, margin or 0, support=support
            )

    def _evaluate_tests(self) -> Iterator[ClaimResult]:
        claim, results, authors = self.claim, self.results, None
        bound = float(claim.bound.split()[1]) if claim.bound else 0.0
        pairs = list(iter_compared_pairs(claim, results))
        if claim.authors:
            results, authors = results.pair_with_authors(claim.authors)
        for pair in pairs:
            p_value, z = run_pair_test(claim, pair, results)
            basis = (
                f"{pair.label} has p = {p_value:.2g}{', in the other direction' if z < 0 else ''}."
            )
            reference = (
                run_pair_test(claim, pair, authors)[0] if authors else float(claim.value or -1)
            )
            if authors:
                basis += f" On the same studies the authors have p = {reference:.2g}."
            if reference < bound or p_value < bound:
                verdict = rules.evaluate_p_value_bound(z, bound, len(pairs))
                result = ClaimResult(verdict, basis, p_value, np.nan, bound, 0)
            else:
                result = _compare_p_values(p_value, reference, basis)
            is_reversed = z < 0 and p_value < DEFAULT_ALPHA
            yield replace(result, verdict="differs" if is_reversed else result.verdict, support=z)

    def _evaluate_wins(self) -> ClaimResult:
        pairs = iter_compared_pairs(self.claim, self.results)
        z = np.nan_to_num([run_pair_test(self.claim, pair, self.results)[1] for pair in pairs])
        excess = z - rules.compute_z_score(DEFAULT_ALPHA)
        power = special.ndtr(excess)  # probability of significance in a replication
        estimate = Estimate(int((excess > 0).sum()), np.sqrt((power * (1 - power)).sum()), 1)
        result = self._compare_with_published(estimate, "amount")
        return replace(
            result, basis=f"{estimate.value} of {z.size} are significant. {result.basis}"
        )


def _compare_with_reference(
    estimate: Estimate,
    reference: float,
    difference: Estimate,
    name: str,
    scale: rules.Scale,
    about: bool = False,
    rounding_error: float = 0.0,
    n_comparisons: int = 1,
) -> ClaimResult:
    margin = rules.compute_margin(scale, reference, about)
    verdict = rules.evaluate_equivalence(difference, margin, rounding_error, n_comparisons)
    basis = f"Ours − {name} is {_format_estimate(difference, rounding_error)}."
    kind = "" if reference else "bound"
    return ClaimResult(
        verdict,
        basis,
        estimate.value,
        estimate.se,
        reference,
        margin,
        kind,
        support=-abs(difference.value),
    )


def _compare_p_values(p_value: float, reference: float, basis: str) -> ClaimResult:
    margin = rules.compute_margin("p", reference)
    return ClaimResult(
        rules.compare_p_values(p_value, reference),
        basis,
        p_value,
        np.nan,
        reference,
        margin,
        "number",
    )


def _format_estimate(estimate: Estimate, rounding_error: float = 0.0) -> str:
    low, high = estimate.compute_interval()
    if np.isnan(estimate.value):
        return "not defined"
    interval = (
        f" ({low - rounding_error:.3g} to {high + rounding_error:.3g})"
        if low - rounding_error < high
        else ""
    )
    return f"{estimate.value:.3g}{' (error unknown)' if np.isnan(low) else interval}"
