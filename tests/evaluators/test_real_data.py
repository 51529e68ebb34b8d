import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import rankdata

import benchbench as bb
from benchbench.evaluators.calibrated import power_at_equal_error
from benchbench.evaluators.replication import cross_study_replication, replication
from benchbench.evaluators.targets import (
    net_target_specificity,
    relevance_specificity,
    target_power,
    target_specificity,
)
from benchbench.methods.controls import gene_frequency, set_size
from benchbench.model.gene_sets import GeneSets
from benchbench.protocols.directions import swap_labels
from tests.evaluators.tables import NAN, concat_results, get_row, make_results, make_rng
from tests.protocols.support import generate_trials
from tests.protocols.test_directions import make_shifted_trial


def make_trial_column(values):
    return np.array(values)[:, None]


def test_target_power_weights_studies_equally_and_checks_the_direction():
    truth = {
        "target": [[1, 0]] * 4 + [[NAN, NAN]],
        "target_direction": [-1, 0],
        "unit": make_trial_column([0, 0, 0, 1, 2]),
        "statistic": NAN,
    }
    p_values = np.array([[0.01, 0.01], [0.01, 0.5], [NAN, 0.01], [0.01, 0.5], [0.01, 0.01]])
    directions = {"a": make_trial_column([-1, 1, -1, -1, -1]), "b": 0}
    tables = [
        make_results(method, p_value=p_values, fdr=p_values, direction=direction, **truth)
        for method, direction in directions.items()
    ]
    estimates = target_power(concat_results(*tables))
    expected = approx([(1 / 3 + 1) / 2, 1 / 3, 2])
    assert get_row(estimates, "target_power")[["value", "se", "n"]].tolist() == expected
    difference = get_row(estimates, "target_power_difference", other="b")
    assert difference[["value", "se", "n"]].tolist() == expected
    assert get_row(estimates, "target_power_any_direction", "b").value == approx((2 / 3 + 1) / 2)
    assert get_row(estimates, "target_first").value == approx((1.5 / 3 + 1) / 2)
    assert get_row(estimates, "other_discoveries").value == approx(1 / 3)


@pytest.mark.parametrize("method", ["gene_frequency", "set_size", "commonest_targets", "constant"])
def test_a_method_that_ignores_the_data_has_no_specificity(method):
    rng = make_rng()
    rows = [rng.choice(100 + 20 * index, 60 - index, replace=False) for index in range(30)]
    sets = GeneSets.from_rows(map(str, range(30)), rows, 700)
    # The targets are mostly the large sets, whose genes are in many sets.
    target = np.eye(30)[np.minimum(rng.geometric(0.3, 40) - 1, 29)]
    p_values = {
        "gene_frequency": gene_frequency(sets).p_value,
        "set_size": set_size(sets).p_value,
        "commonest_targets": 1 / (1 + target.sum(axis=0)),
        "constant": np.ones(30),
    }[method]
    assert method == "constant" or (target @ rankdata(p_values)).mean() < 8
    table = make_results(p_value=p_values, size=sets.sizes, target=target, relevance=3 * target)
    # Each study lacks other sets, so the raw percentile of a fixed ranking varies.
    table = table[(rng.random(len(table)) < 0.8) | (table["target"] == 1)]
    for evaluate in (target_specificity, relevance_specificity):
        row = get_row(evaluate(table), evaluate.__name__)
        assert [row.value, row.se, row.n] == approx([50, 0, 40], abs=1e-9)


def compute_specificity_by_loops(table):
    trials = [rows.set_index("set") for _, rows in table.fillna({"p_value": 2}).groupby("trial")]
    records = []
    for trial in trials:
        for name in trial.index[trial["relevance"] > 0]:
            for other in trials:
                if name not in other.index:
                    continue
                row, other_row = trial.loc[name], other.loc[name]
                if other_row.relevance or other_row.related or row.disease == other_row.disease:
                    continue
                if row.collection == other_row.collection:
                    shared = trial.index.intersection(other.index)
                    ranks = [rows["p_value"][shared].rank()[name] for rows in (trial, other)]
                    score = 50 + 50 * (ranks[1] - ranks[0]) / (len(shared) - 1)
                    records.append(
                        (row.unit, row.trial, name, row.relevance, other_row.unit, score)
                    )
    return pd.DataFrame(records, columns=["study", "trial", "set", "weight", "reference", "score"])


def average_comparisons(comparisons):
    keys = ["study", "trial", "set", "weight"]
    rows = comparisons.groupby([*keys, "reference"])["score"].mean().groupby(keys).mean()
    rows = rows.reset_index().eval("total = score * weight")
    sums = rows.groupby(keys[:2])[["total", "weight"]].sum()
    return (sums["total"] / sums["weight"]).groupby("study").mean().mean()


def test_specificity_and_its_jackknife_equal_a_direct_computation():
    rng = make_rng(3)
    shape = (10, 12)
    table = make_results(
        p_value=rng.choice([0.01, 0.1, 0.5, 0.9, NAN], shape),
        relevance=rng.choice([0, 0, 0, 0, 1, 3], shape),
        related=rng.random(shape) < 0.1,
        size=rng.integers(5, 500, shape),
        unit=make_trial_column([0, 0, 0, 1, 1, 2, 3, 4, 4, 4]),
        disease=make_trial_column(list("abcabcdeef")),
        collection=make_trial_column(list("xxyxxxyxyy")),
    ).sample(frac=0.9, random_state=0)
    comparisons = compute_specificity_by_loops(table)
    leave_one_out = [
        average_comparisons(comparisons.query(f"study != {study} and reference != {study}"))
        for study in range(5)
    ]
    row = get_row(relevance_specificity(table), "relevance_specificity")
    expected = [average_comparisons(comparisons), np.sqrt(4 * np.var(leave_one_out)), 5]
    assert [row.value, row.se, row.n] == approx(expected)


def test_specificity_is_proportional_to_the_gain_in_rank():
    table = make_results(p_value=1 - 0.9 * np.eye(4), size=10, target=np.eye(4))
    assert get_row(target_specificity(table), "target_specificity").value == approx(50 + 50 * 2 / 3)
    # A prior in which each target overtakes one neighbour, of 101 sets.
    target = np.eye(101)[[10, 50, 90]]
    table = make_results(p_value=(np.arange(101) - 1.5 * target) / 101, size=10, target=target)
    assert get_row(target_specificity(table), "target_specificity").value == approx(50.5)


@pytest.mark.parametrize(("recognises_study", "expected"), [(True, 50), (False, 50 + 50 * 2 / 3)])
def test_net_specificity_gives_no_credit_for_recognising_the_study(recognises_study, expected):
    targets_first = 1 - 0.9 * np.eye(4)
    table = make_results(
        p_value=np.vstack([targets_first, targets_first if recognises_study else np.ones((4, 4))]),
        size=10,
        target=np.vstack([np.eye(4)] * 2),
        unit=make_trial_column([0, 1, 2, 3] * 2),
        role=make_trial_column(["full"] * 4 + [""] * 4),
    )
    row = get_row(net_target_specificity(table), "net_target_specificity")
    assert [row.value, row.n] == approx([expected, 4])


def test_ranking_by_size_gains_nothing_from_the_platform():
    sizes = np.repeat([[40, 30, 20, 10], [10, 20, 30, 40]], 2, axis=0)
    table = make_results(p_value=1 / sizes, size=sizes, target=np.eye(4))
    assert get_row(target_specificity(table), "target_specificity").value == 50


def test_replication_ignores_discoveries_without_a_direction():
    table = make_results(
        fdr=[[0.01] * 5 + [0.5], [NAN] * 6],
        direction=[1, -1, 1, 0, 1, 1],
        held_out_direction=[1, -1, -1, 1, 0, 1],
    )
    values = replication(table).set_index("metric")["value"].to_dict()
    assert values == approx(
        {
            "replication": 0.5,
            "confirmed_share": 0.4,
            "contradicted_share": 0.2,
            "any_discovery": 0.5,
        }
    )


def test_a_constant_result_gains_nothing_after_swapping_labels():
    subsets = generate_trials("hold_out", make_shifted_trial(), per_group=3, times=60)
    swapped = [swap_labels(trial, make_rng(seed)) for seed, trial in enumerate(subsets)]

    def evaluate_constant_method(trials):
        truth = [trial.truth["held_out_direction"][:2] for trial in trials]
        table = make_results(fdr=0, direction=[1, -1], held_out_direction=truth)
        return get_row(replication(table), "replication")

    assert evaluate_constant_method(subsets).value == 2
    estimate = evaluate_constant_method(swapped)
    assert abs(estimate.value) < 3 * estimate.se < 1


def test_cross_study_replication_orients_contrasts_and_skips_their_own_study():
    table = make_results(
        fdr=0,
        direction=[[1, 1, 0], [1, 1, 1], [-1, 0, 0], [1, 1, 1]],
        observed_direction=[[1, 1, 1], [0, 1, 1], [-1, -1, 1], [1, 1, 1]],
        target_direction=[[1, 0, 0], [1, 0, 0], [-1, 0, 0], [1, 0, 0]],
        stimulus=make_trial_column(["estrogen"] * 3 + ["hypoxia"]),
        unit=make_trial_column([0, 0, 1, 2]),
    )
    row = get_row(cross_study_replication(table), "cross_study_replication")
    assert [row.value, row.n] == approx([((2 + 1) / 2 + 1 / 2) / 2, 2])


def test_power_at_equal_error_can_weight_studies_equally():
    table = make_results(
        p_value=[[0.0] * 50] * 3 + [[1.0] * 50] + list(make_rng().random((2, 50))),
        truth=make_trial_column([1, 1, 1, 1, 0, 0]),
        role=make_trial_column([""] * 4 + ["null"] * 2),
        unit=make_trial_column([0, 0, 0, 1, 0, 1]),
        size=10,
    )
    for weighting, expected in [("trials", 0.75), ("studies", 0.5)]:
        estimates = power_at_equal_error(table, make_rng(), resamples=20, weighting=weighting)
        for metric in ("power_at_equal_error", "nominal_power"):
            assert get_row(estimates, metric).value == approx(expected)


SOURCE = """
import numpy as np
from benchbench import Dataset, Design, GeneSets, Trial, register

def list_contrasts():
    return [{"dataset": str(index)} for index in range(6)]

@register.source(variants=list_contrasts)
def six_contrasts(variant, study_count: int = 0):
    index = int(variant["dataset"])
    values = np.random.default_rng(index).normal(size=(200, 6))
    data = Dataset(values, range(200), list("abcdef"), design=Design([0, 0, 0, 1, 1, 1]))
    sets = GeneSets.from_rows(map(str, range(20)), np.arange(200).reshape(20, 10), 200)
    truth = {"enriched": np.zeros(20), "target": np.eye(20)[index], "related": np.ones(20)}
    about = {"study": str(index % study_count)} if study_count else {}
    return Trial(data, sets, truth, about=about)
"""


def test_standard_errors_are_clustered_by_study_and_optional_columns_are_read(tmp_path):
    (tmp_path / "source.py").write_text(SOURCE)
    config = {
        "plugins": [str(tmp_path / "source.py")],
        "source": "six_contrasts",
        "methods": ["random"],
        "experiments": {
            "error": {
                "grid": {"study_count": [0, 1, 2]},
                "evaluators": [{"type1_error": {"alpha": 0.5}}],
            },
            # It has a setting, but no per-trial values.
            "ranks": {
                "protocol": [{"keep_samples": {"per_group": 2, "times": 1}}],
                "evaluators": ["target_specificity"],
            },
        },
        "figures": [],
    }
    run = bb.run(config, out=tmp_path / "run", jobs=1, quiet=True)
    rates = run.estimates.query("metric == 'type1_error'")
    assert rates["n"].tolist() == [6, 6, 2]
    values = run.values.query("metric == 'type1_error' and study_count == 2")
    study_means = values.groupby(values["dataset"].astype(int) % 2)["value"].mean()
    assert rates[["value", "se"]].iloc[2].tolist() == approx(
        [study_means.mean(), study_means.sem()]
    )
    # Every set is related to every contrast, so no contrast is a reference.
    assert run.estimates.query("metric == 'target_specificity'")["n"].tolist() == [0]
