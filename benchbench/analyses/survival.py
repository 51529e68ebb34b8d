"""Cox models of sample scores."""

from collections.abc import Mapping
from typing import Annotated, TypedDict

import numpy as np
from annotated_types import Ge, Gt, Le, MinLen
from scipy.special import ndtr

from benchbench import register
from benchbench.analyses.selection import select_top_rows
from benchbench.kernels.cox import fit_univariate_cox
from benchbench.model.arrays import Ids, Matrix, Vector
from benchbench.model.design import Survival
from benchbench.model.errors import NotApplicableError
from benchbench.model.results import SampleScores, SetResult

_COX_CITATION = "Cox (1972), J R Stat Soc B 34:187"
_MAX_ITERATIONS = 20  # as R's coxph
_MAX_TRUST_RADIUS = 3.0  # in standard deviations; prevents overflow of the risk scores


class Prediction(TypedDict):
    concordance: float
    train_concordance: float
    selected: str


class DiscoveryCounts(TypedDict):
    threshold: Vector
    discoveries: Vector
    null_discoveries: Vector
    null_discoveries_se: Vector


@register.analysis(citation=_COX_CITATION)
def cox(scores: Matrix, survival: Survival) -> SetResult:
    """A Cox model of survival for each set, with its Wald test.

    Tied times follow Efron. The statistic is z, positive where a higher score means a higher
    hazard; `log_hazard_ratio` is for one unit of the score.
    """
    coefficient, error = fit_univariate_cox(scores, survival.time, survival.event)
    z = coefficient / error
    return SetResult(
        np.maximum(2 * ndtr(-abs(z)), np.finfo(np.float64).tiny),
        z,
        extra={"log_hazard_ratio": coefficient},
        untested="its Cox model has no finite estimate: its scores are constant, or there are too "
        "few events",
    )


@register.analysis(citation=_COX_CITATION)
def cox_shuffles(
    scores: Matrix,
    survival: Survival,
    rng: np.random.Generator,
    thresholds: Annotated[tuple[Annotated[float, Gt(0), Le(1)], ...], MinLen(1)] = (1e-4, 5e-3),
    shuffles: Annotated[int, Ge(2)] = 100,
) -> DiscoveryCounts:
    """The number of sets with Cox p-values below each threshold, for true and permuted outcomes.

    The evaluator `permutation_fdr` reads it. Times and events are permuted together, and all sets
    use the same permutations, which preserves their correlation.

    thresholds: a set counts if its Wald p-value is at or below the threshold.
    shuffles: the number of permutations of the outcomes.
    """
    alphas = np.array(thresholds)

    def count_discoveries(outcome: Survival) -> Vector:
        return (cox(scores, outcome).p_value <= alphas[:, None]).sum(axis=1, dtype=np.float64)

    sample_count = scores.shape[1]
    null_counts = np.array(
        [count_discoveries(survival.take(rng.permutation(sample_count))) for _ in range(shuffles)]
    )
    return {
        "threshold": alphas,
        "discoveries": count_discoveries(survival),
        "null_discoveries": null_counts.mean(axis=0),
        "null_discoveries_se": null_counts.std(axis=0, ddof=1) / np.sqrt(shuffles),
    }


@register.analysis(citation="Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7")
def select_then_cox(
    scores: Matrix,
    names: Ids,
    survival: Survival,
    parts: Mapping[str, SampleScores],
    top: Annotated[int, Ge(1)] = 1,
) -> Prediction:
    """Fit a Cox model on the sets that best predict survival, and evaluate it on the test part.

    The sets of lowest Wald p-value, each from a univariate model, enter one joint model. Selection
    and fitting see only the training part. Returns Harrell's `concordance` on the test part, the
    optimistic `train_concordance`, and the names `selected`. The joint fit stops after 20
    iterations, converged or not, since a few samples are easily separated.

    top: how many sets (or genes) to keep.
    """
    test_part = parts.get("test")
    if test_part is None or test_part.data.survival is None:
        raise NotApplicableError(
            "select_then_cox requires a part 'test' with survival times. Add a protocol step "
            "that splits the samples, such as train_test."
        )
    univariate_result = cox(scores, survival)
    top_rows = select_top_rows(univariate_result.p_value, top)
    coefficients = (
        univariate_result.extra["log_hazard_ratio"][top_rows]
        if top == 1
        else _fit_joint_model(scores[top_rows], survival)
    )
    return {
        "concordance": _compute_concordance(
            coefficients @ test_part.scores[top_rows], test_part.data.survival
        ),
        "train_concordance": _compute_concordance(coefficients @ scores[top_rows], survival),
        "selected": ", ".join(names[top_rows]),
    }


def _fit_joint_model(scores: Matrix, survival: Survival) -> Vector:
    from scipy.optimize import minimize
    from statsmodels.duration.hazard_regression import PHReg

    sds = scores.std(axis=1)
    covariates = (scores.T - scores.mean(axis=1)) / sds
    model = PHReg(survival.time, covariates, survival.event, ties="efron")
    start = 0 * sds
    if np.linalg.matrix_rank(model.hessian(start), rtol=1e-10) < len(scores):
        raise NotApplicableError(
            f"the Cox model's Hessian is singular with {len(scores)} covariates and "
            f"{survival.event.sum()} events: the selected scores are collinear, or there are too "
            f"few events. Set `top` below {len(scores)}."
        )
    # `PHReg.fit` takes full Newton steps, which overflow under complete separation.
    with np.errstate(all="ignore"):
        fit = minimize(
            lambda beta: -model.loglike(beta),
            start,
            method="trust-exact",
            jac=lambda beta: -model.score(beta),
            hess=lambda beta: -model.hessian(beta),
            options={
                "maxiter": _MAX_ITERATIONS,
                "max_trust_radius": _MAX_TRUST_RADIUS,
                "gtol": 1e-8,
            },
        )
    return fit.x / sds


def _compute_concordance(risk: Vector, survival: Survival) -> float:
    """Return Harrell's C. A sample censored at the time of an event counts as surviving longer."""
    time, event, pair_count, net_concordant = survival.time, survival.event, 0, 0.0
    for index in np.flatnonzero(event):
        survivor_risks = risk[(time > time[index]) | ((time == time[index]) & ~event)]
        pair_count = pair_count + survivor_risks.size
        net_concordant = net_concordant + np.sign(risk[index] - survivor_risks).sum()
    if not pair_count:
        raise NotApplicableError(
            f"the concordance is undefined: {time.size} samples with {event.sum()} events contain "
            "no comparable pair. Use a split with more events in each part."
        )
    return float(0.5 + net_concordant / (2 * pair_count))
