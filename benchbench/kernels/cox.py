"""Batched univariate Cox regression, with Efron's approximation for tied times."""

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.kernels.threads import run_in_chunks
from benchbench.model.arrays import Mask, Matrix, Vector

_MAX_ITERATIONS = 25
_TOLERANCE = 1e-7
_ROWS_PER_CHUNK = 512


def fit_univariate_cox(rows: Matrix, time: Vector, event: Mask) -> tuple[Vector, Vector]:
    """Return the log hazard ratio and its standard error for each row of variables × samples.

    Both are NaN if the likelihood has no finite maximum: the row is constant, or it orders the
    events perfectly.
    """
    order = np.argsort(-time, kind="stable")
    is_event = event[order].astype(np.float64)
    is_last_of_tie = np.append(np.diff(time[order]) != 0, True)
    coefficient, standard_error = np.empty(len(rows)), np.empty(len(rows))

    def fit_chunk(chunk: slice) -> None:
        sorted_rows = np.ascontiguousarray(rows[chunk][:, order], dtype=np.float64)
        _fit_rows(sorted_rows, is_event, is_last_of_tie, coefficient[chunk], standard_error[chunk])

    run_in_chunks(fit_chunk, len(rows), _ROWS_PER_CHUNK)
    return coefficient, standard_error


@kernel
def _fit_rows(
    rows: Matrix,
    is_event: Vector,
    is_last_of_tie: Mask,
    coefficient: Vector,
    standard_error: Vector,
) -> None:
    """Run Newton's method on each standardised row, within a bracket of the score's root."""
    n_samples = rows.shape[1]
    for row in range(rows.shape[0]):
        coefficient[row] = standard_error[row] = np.nan
        x = rows[row]
        minimum, maximum, total, squares = x[0], x[0], 0.0, 0.0
        for i in range(n_samples):
            minimum, maximum, total = min(minimum, x[i]), max(maximum, x[i]), total + x[i]
        if not minimum < maximum:
            continue
        mean = total / n_samples
        for i in range(n_samples):
            squares += (x[i] - mean) ** 2
        sd = np.sqrt(squares / n_samples)
        for i in range(n_samples):
            x[i] = (x[i] - mean) / sd
        beta, low, high = 0.0, -np.inf, np.inf
        for _ in range(_MAX_ITERATIONS):
            # Subtracting the largest exponent keeps every risk at or below 1.
            max_exponent = beta * ((maximum if beta > 0 else minimum) - mean) / sd
            score, information = _compute_derivatives(
                x, is_event, is_last_of_tie, beta, max_exponent
            )
            # A true information of 0 is computed as about 1e-16.
            if not information > 1e-10:
                break
            step = score / information
            if abs(step) < _TOLERANCE:
                coefficient[row] = (beta + step) / sd
                standard_error[row] = 1 / (np.sqrt(information) * sd)
                break
            low, high = (beta, high) if score > 0 else (low, beta)
            max_step = 1 + abs(beta)
            beta += min(max(step, -max_step), max_step)
            if not low < beta < high:
                beta = (low + high) / 2


@kernel
def _compute_derivatives(
    x: Vector, is_event: Vector, is_last_of_tie: Mask, beta: float, max_exponent: float
) -> tuple[float, float]:
    """Return the score and the information. Times descend, so the risk set only grows."""
    score = information = 0.0
    risk0 = risk1 = risk2 = 0.0
    tied0 = tied1 = tied2 = event_count = 0.0
    for i in range(x.size):
        term0 = np.exp(beta * x[i] - max_exponent) if beta != 0 else 1.0
        term1 = term0 * x[i]
        term2 = term1 * x[i]
        risk0, risk1, risk2 = risk0 + term0, risk1 + term1, risk2 + term2
        if is_event[i]:
            tied0 = tied0 + term0
            tied1 = tied1 + term1
            tied2 = tied2 + term2
            event_count = event_count + 1
            score += x[i]
        if is_last_of_tie[i] and event_count:
            for event_index in range(int(event_count)):
                fraction = event_index / event_count
                scale = 1 / (risk0 - fraction * tied0)
                mean = (risk1 - fraction * tied1) * scale
                score -= mean
                information += (risk2 - fraction * tied2) * scale - mean * mean
            tied0 = tied1 = tied2 = event_count = 0.0
    return score, information
