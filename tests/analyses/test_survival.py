import subprocess

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchbench.analyses.survival import cox, cox_shuffles, select_then_cox
from benchbench.kernels.threads import use_threads
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Survival
from benchbench.model.errors import NotApplicableError
from benchbench.model.results import SampleScores
from tests.support import needs_r


def simulate_cohort(seed, rows=6, samples=60, decimals=9):
    """Return scores and survival outcomes whose hazard depends on rows 1 and 4."""
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(rows, samples))
    time = np.round(rng.exponential(np.exp(scores[4] - 1.2 * scores[1])), decimals)
    return scores, Survival(time, rng.random(samples) < 0.7)


def make_part(scores, survival):
    names = make_numbered_ids("s", len(scores))
    data = Dataset(scores, names, make_numbered_ids("x", scores.shape[1]), survival=survival)
    return SampleScores(scores, names, data)


def run_r_survival(directory, script, **parts):
    """Return the numbers that `script` prints. Each part has columns time, event, X0, X1, ..."""
    lines = ["library(survival)"]
    for name, (scores, survival) in parts.items():
        table = pd.DataFrame(scores.T).assign(time=survival.time, event=survival.event.astype(int))
        table.to_csv(directory / f"{name}.csv", index=False)
        lines.append(f"{name} <- read.csv('{name}.csv')")
    command = ["Rscript", "-e", "; ".join([*lines, "options(digits = 15)", script])]
    return np.array(subprocess.check_output(command, cwd=directory, text=True).split(), dtype=float)


@needs_r
@pytest.mark.parametrize("decimals", [9, 0], ids=["distinct", "tied"])
def test_cox_equals_coxph(decimals, tmp_path):
    scores, survival = simulate_cohort(0, decimals=decimals)
    scores[0] = 1e4 + 1e-3 * scores[0]
    scores[2] = scores[2] > 0
    scores[3] = np.exp(2 * scores[1])
    result = cox(scores, survival)
    script = "for (x in d[1:6]) cat(coef(summary(coxph(Surv(time, event) ~ x, d)))[c(1, 4, 5)], '')"
    expected = run_r_survival(tmp_path, script, d=(scores, survival)).reshape(6, 3).T
    actual = [result.extra["log_hazard_ratio"], result.statistic, result.p_value]
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


def test_cox_without_a_finite_estimate_gives_nan():
    scores, survival = simulate_cohort(1)
    scores[0], scores[1], scores[2, 5] = 0.1, survival.time, np.nan
    scores[3] = ~survival.event
    assert np.isnan(cox(scores, survival).p_value).tolist() == [True] * 4 + [False] * 2
    assert np.isnan(cox(scores, Survival(survival.time, np.zeros(60))).p_value).all()


def test_cox_is_thread_invariant_and_does_not_modify_its_input():
    scores, survival = simulate_cohort(2, rows=1200, samples=15)
    original_scores = scores.copy()
    single_threaded = cox(scores, survival).p_value
    with use_threads(2):
        np.testing.assert_array_equal(cox(scores, survival).p_value, single_threaded)
    np.testing.assert_array_equal(scores, original_scores)


@needs_r
@pytest.mark.parametrize("decimals", [9, 0], ids=["distinct", "tied"])
@pytest.mark.parametrize(("top", "selected_rows"), [(1, [1]), (2, [1, 4])])
def test_select_then_cox_matches_r_concordance_on_train_and_test(
    top, selected_rows, decimals, tmp_path
):
    (scores, survival) = simulate_cohort(3, 6, 150, decimals)
    test_cohort = simulate_cohort(4, decimals=decimals)
    test_cohort[0][:] = test_cohort[0].round()  # so that some risks tie
    test_part = make_part(*test_cohort)
    result = select_then_cox(scores, test_part.names, survival, {"test": test_part}, top)
    assert result["selected"] == ", ".join(test_part.names[selected_rows])
    terms = " + ".join(f"X{row}" for row in selected_rows)
    script = (
        f"fit <- coxph(Surv(time, event) ~ {terms}, train); "
        "for (d in list(test, train)) cat(concordance(Surv(time, event) ~ "
        "predict(fit, d), d, reverse = TRUE)$concordance, '')"
    )
    expected = run_r_survival(tmp_path, script, train=(scores, survival), test=test_cohort)
    assert [result["concordance"], result["train_concordance"]] == approx(expected, abs=1e-9)


@pytest.mark.filterwarnings("error")
def test_joint_model_under_separation_predicts_without_warnings():
    (scores, survival) = simulate_cohort(5, 500, 12)
    test_part = make_part(*simulate_cohort(6, 500, 12))
    result = select_then_cox(scores, test_part.names, survival, {"test": test_part}, top=10)
    assert result["train_concordance"] > 0.95 > result["concordance"]


def test_select_then_cox_rejects_invalid_input():
    scores, survival = simulate_cohort(7)
    test_part = make_part(scores, survival)
    with pytest.raises(NotApplicableError, match=r"'test'.*train_test"):
        select_then_cox(scores, test_part.names, survival, {})
    with pytest.raises(NotApplicableError, match=r"`top`.*\b7\b.*\b6\b"):
        select_then_cox(scores, test_part.names, survival, {"test": test_part}, top=7)
    censored = make_part(scores, Survival(survival.time, np.zeros(60)))
    with pytest.raises(NotApplicableError, match=r"\b60 samples.*\b0 events"):
        select_then_cox(scores, test_part.names, survival, {"test": censored})
    scores[4] = 2 * scores[1]
    with pytest.raises(NotApplicableError, match=r"Hessian.*`top`.*\b2\b"):
        select_then_cox(scores, test_part.names, survival, {"test": test_part}, top=2)


def test_permuted_outcomes_give_the_nominal_discovery_rate():
    scores, survival = simulate_cohort(8, rows=200, samples=150)
    result = cox_shuffles(scores, survival, np.random.default_rng(0), (1e-5, 0.2), shuffles=30)
    assert result["discoveries"][0] == 2
    assert result["null_discoveries"][0] < 0.2
    assert result["null_discoveries"][1] == approx(40, abs=4 * result["null_discoveries_se"][1])
    assert result["null_discoveries_se"][1] == approx(np.sqrt(200 * 0.2 * 0.8 / 30), rel=0.5)
