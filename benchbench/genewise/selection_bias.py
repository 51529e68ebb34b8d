"""Model a gene's probability of entering a gene list by its length and expression level."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, expit, logit, ndtri

from benchbench.genewise.coexpression import load_reference
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Mask, Matrix, Vector
from benchbench.model.dataset import Dataset

COVARIATES_PATH = Path(__file__).with_name("gene_covariates.npz")
# Cache keys cover source code, so this constant makes them cover the file too.
COVARIATES_SHA256 = "9d86e8e5387e73bb335244bf5ea3e7ff9d3df2b60574b83979ee90b98478d9ad"

_MIN_KNOWN_GENES = 100
_KNOTS = np.array([-1.0, 0.0, 1.0, 2.0])
_RIDGE_PENALTY = 1.0
_MAX_ITERATIONS = 50


class SelectionModel(NamedTuple):
    """Each gene's probability of selection, and the p-value of the null that all are equal."""

    probabilities: Vector
    p_value: float


def collect_covariates(data: Dataset) -> dict[str, Vector]:
    """Return the covariates that are known for enough genes, by name, with NaN where unknown.

    The values of `data` take precedence over the shipped ones.
    """
    shipped = _load_covariates()[load_reference().gene_index.find_rows(data.genes)]
    levels = shipped[:, 1:] if data.fold is None else np.delete(shipped[:, 1:], data.fold, axis=1)
    covariates = {
        "gene length": shipped[:, 0] if data.lengths is None else data.lengths,
        # Rounding keeps ties that the order of summation would break.
        "expression level": (data.values if data.kind.has_samples else levels)
        .mean(axis=1)
        .round(9),
    }
    return {
        name: values
        for name, values in covariates.items()
        if np.count_nonzero(~np.isnan(values)) >= _MIN_KNOWN_GENES
    }


@cache
def _load_covariates() -> Matrix:
    """Return the log length and each fold's mean log CPM, by row of the co-expression reference.

    An additional last row of NaN serves the index -1 of unknown genes.
    """
    arrays, reference = np.load(COVARIATES_PATH), load_reference()
    rows = reference.gene_index.find_rows(arrays["entrez"].astype(str))
    values = np.column_stack([arrays["log_length"], arrays["log_cpm"]])
    table = np.full((len(reference.quantised_loadings) + 1, values.shape[1]), np.nan)
    table[rows[rows >= 0]] = values[rows >= 0]
    return table


def fit_selection_model(is_selected: Mask, covariates: Iterable[Vector]) -> SelectionModel:
    """Fit an additive logistic regression, with a ridge penalty on all but the intercept."""
    rate = is_selected.mean()
    probabilities = np.full(is_selected.size, rate)
    bases = [_build_spline_basis(values) for values in covariates]
    if not bases or rate in (0, 1):
        return SelectionModel(probabilities, 1.0)
    design = np.column_stack([np.ones(is_selected.size), *bases])
    penalty, coefficients = np.full(design.shape[1], _RIDGE_PENALTY), np.zeros(design.shape[1])
    penalty[0], coefficients[0] = 0, logit(rate)
    null_log_likelihood = _compute_log_likelihood(is_selected, probabilities)
    for _ in range(_MAX_ITERATIONS):
        information = design.T * (probabilities * (1 - probabilities)) @ design + np.diag(penalty)
        gradient = (is_selected - probabilities) @ design - penalty * coefficients
        step = np.linalg.solve(information, gradient)
        # Newton's method can diverge unless the change of each gene's log odds is bounded.
        max_change = abs(design @ step).max()
        coefficients += step / max(max_change / 2, 1)
        probabilities = expit(design @ coefficients)
        if max_change < 1e-6:
            break
    deviance = 2 * (_compute_log_likelihood(is_selected, probabilities) - null_log_likelihood)
    return SelectionModel(probabilities, float(chdtrc(design.shape[1] - 1, max(deviance, 0))))


def _build_spline_basis(values: Vector) -> Matrix:
    """Return a linear spline of the normal scores of `values`, and an indicator of NaN."""
    is_known, scores = ~np.isnan(values), np.zeros(values.size)
    ranks = compute_average_ranks(values[is_known][None])[0]
    scores[is_known] = ndtri((ranks - 0.5) / ranks.size)
    return np.column_stack([scores, (scores[:, None] - _KNOTS).clip(0), ~is_known])


def _compute_log_likelihood(is_selected: Mask, probabilities: Vector) -> float:
    return float(np.log(np.where(is_selected, probabilities, 1 - probabilities)).sum())
