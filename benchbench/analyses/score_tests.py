"""Tests that turn sample scores into a p-value for each set."""

from typing import Any

import numpy as np

from benchbench import register
from benchbench.genewise.linear_model import fit_linear_model
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.genewise.tails import compute_f_tail, compute_t_tails
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError, TooFewSamplesError
from benchbench.model.results import MIN_P_VALUE, SetResult


@register.analysis(designs="any", citation="Smyth (2004), Stat Appl Genet Mol Biol 3:3")
def moderated_t(scores: Matrix, design: Design) -> SetResult:
    """limma's moderated t-test on the scores, under any design. The default analysis.

    The variances are shrunk towards those of the other sets, so a p-value depends on them. With
    only a few sets that prior is poor, and `welch` controls the type I error better. A term of
    several columns gets the moderated F.
    """
    fit = fit_moderated_model(scores, design)
    return SetResult(
        fit.p_value, fit.t if design.n_tested == 1 else fit.f, log_p=fit.significance.log
    )


@register.analysis(designs="any", citation="Welch (1947), Biometrika 34:28")
def welch(scores: Matrix, design: Design) -> SetResult:
    """Welch's t-test on the scores; with blocks or any other design, that model's Student's t or F.

    For pairs the latter is the paired t-test.
    """
    if design.blocks is not None or design.kind != "groups":
        fit = fit_linear_model(scores, design)
        return _run_t_or_f_test(fit.group_effect, fit.variance, fit.df, design.n_tested)
    cases, controls = scores[:, design.case], scores[:, ~design.case]
    if min(design.n_cases, design.n_controls) < 2:
        raise TooFewSamplesError(
            f"Welch's test requires at least 2 samples per group, got {design.n_cases} and "
            f"{design.n_controls}."
        )
    case_variance = cases.var(axis=1, ddof=1) / design.n_cases
    control_variance = controls.var(axis=1, ddof=1) / design.n_controls
    variance = case_variance + control_variance
    df_denominator = case_variance**2 / (design.n_cases - 1) + control_variance**2 / (
        design.n_controls - 1
    )
    df = variance**2 / np.where(df_denominator > 0, df_denominator, np.nan)
    return _run_t_or_f_test(cases.mean(axis=1) - controls.mean(axis=1), variance, df)


@register.analysis(citation="Wilcoxon (1945), Biometrics Bull 1:80")
def wilcoxon(scores: Matrix, design: Design) -> SetResult:
    """Wilcoxon's rank-sum test on the scores, or his signed-rank test for pairs.

    As in R, the p-value is exact for under 50 samples a group and no ties, and otherwise normal
    with a continuity correction. The statistic runs from -1 to 1: the rank-biserial correlation.
    """
    from scipy import stats

    if design.blocks is None:
        cases, controls = scores[:, design.case], scores[:, ~design.case]
        samples, test, ranked_values = [cases, controls], stats.mannwhitneyu, scores
        u = stats.rankdata(scores, axis=1)[:, design.case].sum(axis=1)
        u -= design.n_cases * (design.n_cases + 1) / 2
        statistic = 2 * u / (design.n_cases * design.n_controls) - 1
        options = {}
    else:
        differences = _compute_pair_differences(scores, design)
        samples, test = [differences], stats.wilcoxon
        ranked_values = np.column_stack([abs(differences), np.zeros(len(scores))])
        ranks = stats.rankdata(abs(differences), axis=1)
        statistic = (ranks * np.sign(differences)).sum(axis=1) / ranks.sum(axis=1)
        options = {"correction": True}
    is_small = max(sample.shape[1] for sample in samples) < 50
    is_exact = is_small & (np.diff(np.sort(ranked_values, axis=1), axis=1) > 0).all(axis=1)
    p_value = np.ones(len(scores))
    for method, rows in [("exact", is_exact), ("asymptotic", ~is_exact & (statistic != 0))]:
        if rows.any():
            subsets = [sample[rows] for sample in samples]
            p_value[rows] = test(*subsets, axis=1, method=method, **options).pvalue
    return SetResult(np.maximum(p_value, MIN_P_VALUE), statistic)


def _run_t_or_f_test(effect: Vector, variance: Vector, df: Any, n_tested: int = 1) -> SetResult:
    t = effect / np.sqrt(np.where(variance > 1e-24 * effect**2, variance, np.nan))
    statistic = t if n_tested == 1 else t * t / n_tested
    tail = compute_t_tails(t, df) if n_tested == 1 else compute_f_tail(statistic, n_tested, df)
    reason = "its scores do not vary within the groups"
    return SetResult(tail.p, statistic, untested=reason, log_p=tail.log)


def _compute_pair_differences(scores: Matrix, design: Design) -> Matrix:
    assert design.blocks is not None
    group_scores = []
    for group in (design.case, ~design.case):
        blocks = design.blocks[group]
        if not np.array_equal(np.sort(blocks), np.arange(design.n_blocks)):
            raise NotApplicableError(
                "Wilcoxon's test supports blocks only as pairs of one case and one control, got "
                f"{design.n_cases} cases and {design.n_controls} controls in {design.n_blocks} "
                "blocks. Use `analysis: moderated_t`."
            )
        group_scores.append(scores[:, group][:, np.argsort(blocks)])
    return group_scores[0] - group_scores[1]
