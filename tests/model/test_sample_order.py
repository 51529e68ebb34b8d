import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import benchbench as bb
from benchbench.model.arrays import invert_permutation, make_numbered_ids
from benchbench.model.sample_order import compute_sample_order


def make_dataset(values, case=None):
    genes, samples = map(make_numbered_ids, "gs", values.shape, strict=True)
    return bb.Dataset(values, genes, samples, design=None if case is None else bb.Design(case))


@pytest.mark.parametrize("block", [None, "patient"])
@pytest.mark.parametrize("method", ["fry", "roast", "gsea", "mst_ks", "omnibus"])
def test_results_do_not_depend_on_sample_names_or_order(method, block):
    rng = np.random.default_rng(0)
    values = rng.poisson(300, (60, 16))
    expr = pd.DataFrame(values, make_numbered_ids("g", 60), make_numbered_ids("s", 16))
    samples = pd.DataFrame({"group": list("ab") * 8, "patient": np.arange(16) // 2}, expr.columns)
    sets = {f"set{start}": list(expr.index[start : start + 10]) for start in (0, 10, 20)}
    settings = {
        "method": method,
        "group": "group",
        "case": "b",
        "block": block,
        "permutations": 99,
        "scale": "counts",
    }
    expected = bb.enrich(expr, samples, sets, jobs=1, **settings)
    names = dict(zip(expr.columns, make_numbered_ids("x", 16)[::-1], strict=True))
    shuffled = expr.iloc[rng.permutation(60), rng.permutation(16)].rename(columns=names)
    actual = bb.enrich(shuffled, samples.rename(index=names), sets, jobs=1, **settings)
    np.testing.assert_allclose(actual["p_value"], expected["p_value"], rtol=1e-9)


def test_order_is_invariant_to_labels_gene_order_storage_and_rounding():
    rng = np.random.default_rng(0)
    values = rng.poisson(2, (50, 12)).astype(float)
    expected = compute_sample_order(make_dataset(values)).tolist()
    for variant in (values[::-1], sparse.csc_array(values), values / 3 + rng.random((50, 1))):
        data = make_dataset(variant, rng.permutation(12) < 6)
        assert compute_sample_order(data).tolist() == expected


def test_equidistant_samples_have_a_canonical_order():
    data = make_dataset(np.eye(8))
    ordered_values = [
        dataset.values[:, compute_sample_order(dataset)]
        for dataset in (data, data.take_samples(np.arange(8)[::-1]))
    ]
    np.testing.assert_array_equal(*ordered_values)


def test_identical_samples_have_a_canonical_order():
    rng = np.random.default_rng(0)
    data = make_dataset(np.repeat(rng.normal(size=(10, 3)), 4, axis=1), np.arange(12) % 2)
    ordered_labels = [
        dataset.design.case[compute_sample_order(dataset)]
        for dataset in (data, data.take_samples(rng.permutation(12)))
    ]
    np.testing.assert_array_equal(*ordered_labels)


@pytest.mark.parametrize("has_duplicates", [False, True])
def test_position_is_not_associated_with_the_group(has_duplicates):
    rng = np.random.default_rng(0)
    case = np.arange(20) < 6
    p_values = []
    for _ in range(200):
        values = rng.normal(size=(10, 20)) + 5 * case
        if has_duplicates:
            values[:, 1:-1] = values[:, :1]
        positions = invert_permutation(compute_sample_order(make_dataset(values, case)))
        p_values.append(stats.ranksums(positions[case], positions[~case]).pvalue)
    # 0.05 plus 3 Monte Carlo standard errors of 0.015.
    assert np.mean(np.array(p_values) < 0.05) < 0.096


def test_part_with_the_same_samples_stays_aligned():
    rng = np.random.default_rng(0)
    data, part = (make_dataset(rng.normal(size=(6, 9))) for _ in range(2))
    sets = bb.GeneSets.from_rows(["first"], [[0, 1]], 6)
    trial = bb.Trial(data, sets, parts={"other": part.take_samples(rng.permutation(9))}).reorder()
    assert trial.parts["other"].samples.tolist() == trial.data.samples.tolist()
