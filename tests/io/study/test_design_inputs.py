"""Sample tables and formulas that could be misread as another design."""

import subprocess

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.io.study.variables import has_possible_codes, parse_numbers
from tests.support import make_frames, needs_r

IS_CASE = np.arange(24) % 2 == 1
VALUES = np.random.default_rng(0).normal(8, 0.3, (100, 24))
VALUES[:10] += IS_CASE
EXPR, SAMPLES = make_frames(VALUES, IS_CASE)
SETS = {"shifted": list(EXPR.index[:10]), "unchanged": list(EXPR.index[10:20])}
AGES = np.random.default_rng(1).normal(50, 9, 24).round(1)


def run_fry(samples, **settings):
    return bb.enrich(EXPR, samples, SETS, method="fry", jobs=1, **settings)


def assert_same_statistics(actual, expected):
    np.testing.assert_allclose(actual["statistic"], expected["statistic"])


@pytest.mark.parametrize("name", ["batch", "x"])
@pytest.mark.parametrize(
    "codes", [[1, 2, 4], [20240105, 20240212, 20240320], range(101, 113), [3, 17, 40, 41, 58, 77]]
)
def test_numeric_codes_require_a_declared_type(name, codes):
    samples = SAMPLES.assign(**{name: np.repeat(codes, 24 // len(codes))})
    with pytest.raises(bb.InputError, match=rf"factor\({name}\).*numeric\({name}\)"):
        run_fry(samples, design=f"~ {name} + group", contrast="group")


@pytest.mark.parametrize("name", ["age", "donorAge", "x"])
@pytest.mark.parametrize("sample_count", [12, 60, 500])
def test_ages_in_whole_years_are_quantities(name, sample_count):
    assert not has_possible_codes(
        name, np.random.default_rng(0).normal(50, 12, sample_count).round()
    )


@pytest.mark.parametrize("levels", [["b", "a"], ["unused", "b", "a"], [2, 1]])
def test_first_declared_level_is_the_reference(levels):
    group = pd.Categorical(np.where(IS_CASE, levels[-2], levels[-1]), levels)
    assert run_fry(SAMPLES.assign(group=group), design="~ group")["direction"][0] == "down"


@needs_r
def test_first_level_of_an_r_factor_is_the_reference(tmp_path):
    code = """saveRDS(data.frame(group = factor(rep(c("a", "b"), 12), c("b", "a")),
                                 row.names = paste0("s", 0:23)), "samples.rds")"""
    subprocess.run(["Rscript", "-e", code], cwd=tmp_path, check=True)
    assert run_fry(tmp_path / "samples.rds", design="~ group")["direction"][0] == "down"


@pytest.mark.parametrize("label", ["null", "NULL", "na"])
def test_ambiguous_missing_marker_is_a_level_or_is_rejected(label):
    samples = SAMPLES.replace("b", label)
    expected = run_fry(SAMPLES, design="~ group")
    for settings in (
        {"design": "~ factor(group)"},
        {"design": "~ group", "contrast": f"{label} - a"},
        {"group": "group", "case": label},
    ):
        assert_same_statistics(run_fry(samples, **settings), expected)
    with pytest.raises(bb.InputError, match=rf"'{label}'.*factor\(group\)"):
        run_fry(samples, design="~ group")


@pytest.mark.parametrize(
    "settings",
    [
        {"group": "group", "case": "b", "block": "subject"},
        {"design": "~ group", "block": "subject"},
        {"design": "~ subject + group", "contrast": "group"},
        {"design": "~ group + (1 | subject)"},
    ],
)
def test_nested_subjects_are_rejected_with_the_advice_to_aggregate(settings):
    with pytest.raises(bb.InputError, match="one column per subject"):
        run_fry(SAMPLES.assign(subject=list("pqrstu") * 4), **settings)


def test_random_effect_error_names_block():
    with pytest.raises(bb.InputError, match=r"'subject'.*block"):
        run_fry(SAMPLES, design="~ group + (1 | subject)")


@pytest.mark.parametrize("contrast", ["groupb:age - groupa:age", "age:groupb - age:groupa"])
def test_interaction_columns_have_the_names_of_r(contrast):
    samples = SAMPLES.assign(age=AGES)
    actual = run_fry(samples, design="~ group + age:group", contrast=contrast)
    expected = run_fry(samples, design="~ group * age", contrast="group:age")
    # fry's robust variance depends slightly on the parametrisation.
    np.testing.assert_allclose(actual["statistic"], expected["statistic"], rtol=0.05)
    assert "groupb:age" in actual.attrs["audit"]


@pytest.mark.parametrize("design", ["~ a*b*c*d + group", "~ a:b:c:d + group"])
def test_formula_with_more_columns_than_samples_is_rejected(design):
    samples = SAMPLES.assign(**dict.fromkeys("abcd", SAMPLES.index + "x"))
    with pytest.raises(bb.InputError, match=r"24 samples.*a:b:c:d"):
        run_fry(samples, design=design, contrast="group")


@pytest.mark.parametrize(
    "header",
    ["sample;group;age\n", "sample;group;age\n;;years\n", "id;clinical;x\nsample;group;age\n"],
)
def test_sample_sheet_with_decimal_commas_and_two_header_rows(tmp_path, header):
    samples = SAMPLES.assign(age=AGES)
    path = tmp_path / "samples.csv"
    path.write_text(header + samples.to_csv(sep=";", decimal=",", header=False))
    settings = {"design": "~ group + age", "contrast": "age"}
    assert_same_statistics(run_fry(path, **settings), run_fry(samples, **settings))


def test_possible_thousands_separators_are_not_decimal_commas():
    assert np.isnan(parse_numbers(np.array(["1,200", "950"], dtype=object))[0])


@pytest.mark.parametrize("contrast", [None, "null - ctrl", "conditionnull"])
def test_paired_pseudobulk_accepts_any_form_of_contrast(contrast):
    is_case = np.arange(120) % 2 == 1
    counts = np.random.default_rng(0).poisson(2 + 4 * np.outer(np.arange(100) < 10, is_case))
    expr, cells = make_frames(counts, is_case)
    cells = cells.assign(
        donor=np.repeat(list("pqrs"), 30), condition=np.where(is_case, "null", "ctrl")
    )
    settings = {"pseudobulk": "donor", "block": "donor", "method": "fry", "jobs": 1}
    actual = bb.enrich(
        expr, cells, SETS, design="~ factor(condition)", contrast=contrast, **settings
    )
    assert_same_statistics(
        actual, bb.enrich(expr, cells, SETS, group="group", case="b", **settings)
    )


def test_within_budgets_resamples_for_the_fdr_over_all_levels():
    is_case = np.arange(160) % 2 == 1
    values = np.random.default_rng(0).normal(8, 0.5, (200, 160))
    values[:5, :20] += 3 * is_case[:20]
    expr, samples = make_frames(values, is_case)
    samples["tissue"] = np.repeat(list("pqrstuvw"), 20)
    sets = {f"set{start}": list(expr.index[start : start + 5]) for start in range(0, 200, 5)}
    table = bb.enrich(
        expr, samples, sets, method="roast", group="group", case="b", within="tissue", jobs=1
    )
    assert table["fdr"][0] < 0.05


def test_first_category_of_an_h5ad_file_is_the_reference(tmp_path):
    import anndata

    samples = SAMPLES.assign(group=pd.Categorical(SAMPLES["group"], ["b", "a"]))
    anndata.AnnData(VALUES.T, samples, pd.DataFrame(index=EXPR.index)).write_h5ad(
        tmp_path / "x.h5ad"
    )
    table = bb.enrich(tmp_path / "x.h5ad", None, SETS, method="fry", design="~ group", jobs=1)
    assert table["direction"][0] == "down"


@pytest.mark.parametrize(
    "dates",
    [
        ["2022-01-05", "2023-01-05", "2024-02-12"],
        ["2024-01-05 09:00", "2024-01-05 15:00", "2024-02-12 09:00"],
    ],
)
@pytest.mark.parametrize(
    "settings",
    [
        {"group": "group", "case": "b", "block": "batch"},
        {"design": "~ batch + group", "contrast": "group"},
    ],
)
def test_excel_dates_with_equal_day_and_month_are_distinct_batches(tmp_path, dates, settings):
    SAMPLES.assign(batch=pd.to_datetime(np.repeat(dates, 8))).to_excel(tmp_path / "samples.xlsx")
    expected = run_fry(SAMPLES.assign(batch=np.repeat(list("pqr"), 8)), **settings)
    assert_same_statistics(run_fry(tmp_path / "samples.xlsx", **settings), expected)


def test_ambiguous_block_label_error_names_the_label_and_setting():
    samples = SAMPLES.assign(batch=np.repeat(["null", "q", "r"], 8))
    with pytest.raises(bb.InputError, match=r"'batch', 'null' .*--block.*rename"):
        run_fry(samples, group="group", case="b", block="batch")


def test_overwriting_the_sample_table_is_an_error_that_names_the_setting(tmp_path):
    SAMPLES.to_csv(path := tmp_path / "samples.csv")
    with pytest.raises(bb.InputError, match=r"is an input.*--gene-table"):
        run_fry(path, group="group", case="b", gene_table=path)
