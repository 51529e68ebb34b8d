"""End-to-end tests of `advise`."""

import tempfile
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import benchbench as bb
from benchbench.advice import trials as advice_trials
from benchbench.api import execution
from benchbench.api.settings import DEFAULT_ADVICE_METHODS
from benchbench.cli.app import app
from benchbench.engine.config.in_memory_source import create_in_memory_source
from benchbench.model.gene_sets import SetCollection
from benchbench.plugins.registry import REGISTERED

GROUPS = {"group": "group", "case": "case"}
QUICK = {**GROUPS, "shuffles": 30, "trials": 5, "jobs": 1, "quiet": True}
METHODS = ["camera", "fry", "gsea_preranked", "edger_fm"]


def simulate_study(seed, correlation=0.0, changed=0, samples=20, sets=50, size=20):
    """Simulate a study with half of its genes in sets. The first `changed` sets are up by 1 SD."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(2 * sets * size, samples))
    shared = np.repeat(rng.normal(size=(sets, samples)), size, axis=0)
    inside = slice(sets * size)
    values[inside] = np.sqrt(1 - correlation) * values[inside] + np.sqrt(correlation) * shared
    is_case = np.arange(samples) < samples // 2
    values[: changed * size, is_case] += 1
    genes = [f"g{index}" for index in range(len(values))]
    names = [f"s{index}" for index in range(samples)]
    titles = ["=1+1", "<b>x", *(f"set{index}" for index in range(2, sets))]
    return (
        pd.DataFrame(values + 8, pd.Index(genes, name="gene"), names),
        pd.DataFrame({"sample": names, "group": np.where(is_case, "case", "control")}),
        {title: genes[index * size : (index + 1) * size] for index, title in enumerate(titles)},
    )


def get_verdicts(advice):
    return dict(zip(advice.table["method"], advice.table["verdict"], strict=True))


@pytest.fixture(scope="module")
def correlated():
    return simulate_study(1, correlation=0.2, changed=2)


@pytest.fixture(scope="module")
def advice(correlated, tmp_path_factory):
    return bb.advise(*correlated, methods=METHODS, out=tmp_path_factory.mktemp("advice"), **QUICK)


def test_preranked_gsea_is_avoided_on_correlated_sets(advice):
    assert get_verdicts(advice)["gsea_preranked"] == "avoid"
    assert get_verdicts(advice)["camera"] != "avoid"
    assert advice.recommended["self-contained"] == ["fry"]
    assert "The trials cannot show" in str(advice)


def test_a_method_that_does_not_apply_is_shown_with_the_reason(advice):
    row = advice.table.set_index("method").loc["edger_fm"]
    assert row["verdict"] == "avoid"
    assert row[["type1_error", "power"]].isna().all()
    assert "needs counts" in str(advice)
    assert advice.failed_calls == 0


def test_the_results_are_those_of_enrich(advice, correlated):
    actual = advice.results[advice.results["method"] == "fry"].set_index("set")
    expected = bb.enrich(*correlated, method="fry", **GROUPS).set_index("set")
    np.testing.assert_array_equal(actual.loc[expected.index, "fdr"], expected["fdr"])
    assert set(advice.results["method"]) == set().union(*advice.recommended.values())


def test_the_files_keep_names_as_text_and_hold_no_matrix(advice):
    header = (advice.folder / "advice.tsv").read_text().splitlines()[0]
    assert header == "\t".join(
        ["method", "null", "type1_error", "type1_se", "power", "power_se", "stability", "verdict"]
    )
    assert "\t'=1+1\t" in (advice.folder / "results.tsv").read_text()
    page = (advice.folder / "report.html").read_text()
    assert "Use fry." in page
    assert "<b>x" not in page
    assert "Cannot work on this data" in page
    assert {path.name for path in advice.folder.iterdir()} - {".benchbench-lock"} == {
        "report.html", "advice.tsv", "results.tsv", "power.tsv", "audit.tsv", "failures.tsv",
        "errors.tsv", "manifest.json", "results",
    }  # fmt: skip
    for file in (advice.folder / "results").rglob("*.parquet"):
        stored = pd.read_parquet(file)
        assert stored.empty or stored["set"].nunique() == 50


def test_files_in_another_order_reuse_every_result(advice, correlated, tmp_path, monkeypatch):
    execute_tasks = Mock(wraps=execution.execute_tasks)
    monkeypatch.setattr(execution, "execute_tasks", execute_tasks)
    expr, samples, sets = correlated
    expr.iloc[::-1, ::-1].to_parquet(tmp_path / "expr.parquet")
    samples.sample(frac=1, random_state=0).to_csv(tmp_path / "samples.csv", index=False)
    lines = ["\t".join([name, "", *genes[::-1]]) for name, genes in reversed(sets.items())]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    table = (advice.folder / "advice.tsv").read_text()
    stored = set(advice.folder.rglob("*.parquet"))
    options = {
        "expr": tmp_path / "expr.parquet", "samples": tmp_path / "samples.csv", **GROUPS,
        "sets": tmp_path / "sets.gmt", "out": advice.folder, "shuffles": 30, "trials": 5,
        "methods": ",".join(METHODS),
    }  # fmt: skip
    result = CliRunner().invoke(app, ["advise", *(f"--{k}={v}" for k, v in options.items())])
    assert result.exit_code == 0, result.exception
    assert "2,000 read" in result.output
    assert "Use fry." in result.output
    assert {len(call.args[2]) for call in execute_tasks.call_args_list} == {0}  # pending tasks
    assert set(advice.folder.rglob("*.parquet")) == stored
    assert (advice.folder / "advice.tsv").read_text() == table


def test_the_checksum_follows_values_labels_and_sets():
    def compute_checksum(first=0.0, case=(1, 1, 0, 0), members=("a",)):
        values = np.array([[first, 1, 2, 3], [4, 5, 6, 7]])
        data = bb.Dataset(values, ["a", "b"], list("wxyz"), design=bb.Design(case))
        sets = SetCollection.from_dict({"set": members}).match(data.genes)
        return create_in_memory_source(bb.Trial(data, sets)).call({}, "fetch")

    changed = [
        compute_checksum(first=0.5),
        compute_checksum(case=(1, 0, 1, 0)),
        compute_checksum(members=("b",)),
    ]
    assert len({compute_checksum(), compute_checksum(), *changed}) == 4


def test_small_study_and_failing_plugin_leave_no_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    @bb.register.test(null="competitive")
    def fragile(sets):
        raise ValueError("no convergence")

    try:
        advice = bb.advise(
            *simulate_study(2, samples=6), methods=["fry", "padog", "fragile"], **QUICK
        )
    finally:
        del REGISTERED["method", "fragile"]
    assert get_verdicts(advice) == {"fry": "recommended", "padog": "avoid", "fragile": "avoid"}
    assert advice.failed_calls == 18 + 10 + 10 + 15
    assert set(advice.results["method"]) == {"fry"}
    text = " ".join(str(advice).split())
    assert advice.failures.query("kind == 'not_applicable'")["method"].unique().tolist() == [
        "padog"
    ]
    assert advice.failures.query("method == 'padog'")["error"].iloc[-1] in text
    assert "no convergence" in text
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("overrides", "pattern"),
    [
        ({"methods": ["fyr"]}, "'fyr'.*'fry'"),
        ({"methods": "fry"}, "`methods`.*'fry'"),
        ({"methods": ["fry", "fry"]}, "'fry'.*`label`"),
        ({"methods": ["gene"]}, "gene.*`methods`"),
        ({"shuffles": 3}, "`shuffles`.*30.*3"),
        ({"group": None, "case": None}, "`group`.*`case`"),
    ],
)
def test_invalid_arguments_are_rejected_before_directory_is_created(tmp_path, overrides, pattern):
    with pytest.raises(bb.InputError, match=pattern):
        bb.advise(
            *simulate_study(0, sets=5),
            out=tmp_path / "out",
            **QUICK | {"methods": ["fry"]} | overrides,
        )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("contrast", ["group", "age", "site"])
def test_any_design_gets_advice_and_results(contrast):
    expr, samples, sets = simulate_study(5, changed=2, samples=18)
    samples = samples.assign(age=np.arange(18.0) ** 2 % 29, site=np.resize(list("abc"), 18))
    model = {"design": "~ site + age + group", "contrast": contrast}
    quick = QUICK | {"group": None, "case": None, **model}
    advice = bb.advise(expr, samples, sets, methods=["globaltest", "n_statistic"], **quick)
    assert get_verdicts(advice) == {"globaltest": "recommended", "n_statistic": "avoid"}
    assert "n_statistic cannot test" in str(advice)
    assert advice.failed_calls == 0
    expected = bb.enrich(expr, samples, sets, method="globaltest", **model)["p_value"]
    np.testing.assert_array_equal(advice.results["p_value"], np.sort(expected))


def test_camera_estimated_is_not_a_method():
    with pytest.raises(bb.InputError, match="'camera_estimated'"):
        bb.advise(*simulate_study(0, sets=5), methods=["camera_estimated"], **QUICK)


def test_a_method_that_cannot_use_signs_is_shown_with_the_reason():
    expr, samples, sets = simulate_study(6)
    signed = {name: dict(zip(genes, [1, -1] * 10, strict=True)) for name, genes in sets.items()}
    advice = bb.advise(expr, samples, signed, methods=["fry", "ora"], **QUICK)
    assert "ora cannot use the signs" in str(advice)
    assert advice.power.set_index(["method", "shift"]).loc[("fry", "up"), "power"] > 0.6


def test_ora_is_avoided_if_it_rejects_random_sets_of_expressed_genes():
    expr, samples, sets = simulate_study(7)
    expr.iloc[1000:] -= 8
    expr.iloc[:1000:2, :10] += 3
    advice = bb.advise(expr, samples, sets, methods=["ora"], scale="log", **QUICK)
    errors = advice.errors.set_index(["trials", "metric"])["value"]
    assert errors["shuffles", "type1_error"] < 0.05 < 0.5 < errors["random sets", "type1_error"]
    assert get_verdicts(advice) == {"ora": "avoid"}


def test_adversarial_methods_valid_only_under_permutation_are_avoided():
    from scipy.stats import chi2

    @bb.register.test(null="competitive", directional=False)
    def blind(ranking, sets):
        return chi2.sf(0.8 * sets.sum(ranking**2), sets.sizes)

    @bb.register.test(null="self-contained", directional=False)
    def steep(ranking, sets):
        p_value = chi2.sf(0.8 * sets.sum(ranking**2), sets.sizes)
        return np.where(p_value < 0.05, 1e-9, p_value)

    try:
        advice = bb.advise(*simulate_study(8), methods=["blind", "steep"], **QUICK)
    finally:
        del REGISTERED["method", "blind"], REGISTERED["method", "steep"]
    assert (advice.table["type1_error"] < 0.05).all()
    assert get_verdicts(advice) == {"blind": "avoid", "steep": "avoid"}


def test_a_plugins_file_is_a_method(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from benchbench import register\n"
        "@register.test(null='competitive')\n"
        "def eager(sets):\n"
        "    return 0.01 / sets.sizes\n"
    )
    assert get_verdicts(bb.advise(*simulate_study(0, sets=5), methods=[str(file)], **QUICK)) == {
        "eager": "avoid"
    }


def test_three_samples_are_rejected():
    with pytest.raises(bb.InputError, match=r"1 cases and 2 controls.*4 samples"):
        bb.advise(*simulate_study(0, samples=3, sets=5), methods=["fry"], **QUICK)


def test_a_users_file_is_not_overwritten(tmp_path):
    (tmp_path / "results.tsv").write_text("mine")
    with pytest.raises(bb.InputError, match=r"results\.tsv"):
        bb.advise(*simulate_study(0, sets=5), methods=["fry"], out=tmp_path, **QUICK)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_effect_is_the_same_number_of_standard_errors_in_any_design():
    case = np.arange(36) % 2 == 0
    assert advice_trials._compute_effect_size(bb.Design(case)) == 0.5
    assert advice_trials._compute_effect_size(bb.Design(case, np.arange(36) // 2)) == 0.5
    assert advice_trials._compute_effect_size(bb.Design(np.arange(144) % 2 == 0)) == 0.25


@pytest.mark.slow
def test_recommended_methods_control_type1_error_on_new_data():
    advice = bb.advise(*simulate_study(3, correlation=0.2, changed=10), quiet=True, **GROUPS)
    assert set(get_verdicts(advice)) == set(DEFAULT_ADVICE_METHODS)
    assert get_verdicts(advice)["gsea_preranked"] == "avoid"
    assert all(advice.recommended.values())
    new_studies = [simulate_study(seed, correlation=0.2) for seed in range(100, 160)]
    for label in set(advice.results["method"]):
        tables = [
            bb.enrich(*study, permutations=199, method=label, **GROUPS) for study in new_studies
        ]
        error_rates = pd.Series([(table["p_value"] < 0.05).mean() for table in tables])
        assert error_rates.mean() < 0.05 + 3 * error_rates.sem(), label


@pytest.mark.slow
@pytest.mark.parametrize("changed", [0, 10])
def test_preranked_gsea_is_recommended_on_independent_genes(changed):
    advice = bb.advise(
        *simulate_study(4, changed=changed), methods=["gsea_preranked"], quiet=True, **GROUPS
    )
    assert get_verdicts(advice) == {"gsea_preranked": "recommended"}


def test_method_that_discovers_most_random_sets_is_not_recommended():
    expr, samples, sets = simulate_study(9)
    expr.iloc[:, :10] += np.random.default_rng(0).normal(0, 1, (len(expr), 1))
    advice = bb.advise(expr, samples, sets, methods=["globaltest"], **QUICK)
    assert get_verdicts(advice) == {"globaltest": "valid"}
    assert "100% of random sets" in " ".join(str(advice).split())


def test_method_whose_p_values_cannot_survive_the_fdr_is_not_recommended():
    """4 against 4 gives p >= 2 / 70, which needs 58 of these 100 sets to reach it."""
    advice = bb.advise(*simulate_study(10, samples=8, sets=100), methods=["samgs"], **QUICK)
    assert advice.table[["power", "verdict"]].values.tolist() == [[0, "valid"]]
    assert advice.recommendations[0].method.nominal_power > 0.5


def test_effect_is_increased_until_a_valid_method_has_power(advice):
    fry = next(item.method for item in advice.recommendations if item.method.label == "fry")
    assert advice.trials.effect_size < fry.effect_size <= 2
    assert f"{fry.effect_size:g}" in str(advice)
