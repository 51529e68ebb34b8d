import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import spearmanr

import benchbench as bb
from benchbench.model import sparse as sparse_model
from tests.support import compute_scores

CHUNKED_METHODS = ["ucell", "aucell", "ssgsea", "singscore", "mean_score", "zscore", "ulm"]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(sparse_model, "_ENTRIES_PER_CHUNK", 3000)


def make_dataset(values, scale="log", **fields):
    genes, cells = (
        [f"{prefix}{i}" for i in range(n)] for prefix, n in zip("gc", values.shape, strict=True)
    )
    return bb.Dataset(values, genes, cells, scale, **fields)


def make_random_sets(rng, n_genes, signed=False, set_count=25):
    rows = [rng.choice(n_genes, rng.integers(5, 60), replace=False) for _ in range(set_count)]
    rows += [np.arange(n_genes), np.empty(0, int)]
    weights = [rng.normal(size=members.size) for members in rows] if signed else None
    return bb.GeneSets.from_rows([f"s{i}" for i in range(len(rows))], rows, n_genes, weights)


def simulate_edge_case_matrix(rng):
    """Return a matrix with ties, negative values, and empty, dense or constant cells and genes."""
    values = rng.poisson(rng.lognormal(-2, 1.5, (120, 1)), (120, 150)).astype(float)
    values[:, 100:] *= rng.normal(size=(120, 50))
    values[:, 0], values[:, 1], values[:, 2] = 0, 0.1, rng.normal(size=120)
    values[:, 3], values[5] = -abs(rng.normal(size=120)), 0
    return values


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("method", [*CHUNKED_METHODS, "mlm", "gsva"])
def test_sparse_and_dense_give_the_same_scores(method, signed):
    rng = np.random.default_rng(0)
    values = simulate_edge_case_matrix(rng)
    sets = make_random_sets(rng, 110, signed)
    genes = rng.permutation(120)[:110]
    samples = rng.permutation(150)
    options = {"ucell": {"max_rank": 70}, "aucell": {"top_fraction": 0.4}}.get(method, {})
    options["ignore_signs"] = method in ("aucell", "ssgsea", "gsva")
    dense_data, sparse_data = (
        make_dataset(matrix).take_genes(genes).take_samples(samples)
        for matrix in (values, sparse.csr_array(values))
    )
    expected = compute_scores(method, dense_data, sets, **options)
    assert np.isfinite(expected.to_numpy()).mean() > 0.8
    np.testing.assert_allclose(
        compute_scores(method, sparse_data, sets, **options), expected, 1e-9, 1e-10
    )
    assert ("dense" in vars(sparse_data.stored_matrix)) == (method not in CHUNKED_METHODS)


def test_explicit_zeros_and_duplicates_follow_scipy_without_modifying_input():
    layout = np.array([2.0, 0, 1, 3, 5]), np.array([2, 1, 2, 0, 1]), np.array([0, 3, 5])
    matrix = sparse.csc_array(tuple(array.copy() for array in layout), shape=(3, 2))
    data = make_dataset(matrix)
    assert [chunk.nnz for _, chunk in data.stored_matrix.iter_chunks()] == [3]
    assert data.values.tolist() == [[0, 3], [0, 5], [3, 0]]
    assert (matrix.data == layout[0]).all() and (matrix.indices == layout[1]).all()


def test_sparse_dataset_supports_validation_replace_and_pickle():
    values = np.diag([1.0, 2, 3])
    data = make_dataset(sparse.csc_array(values)).take_samples([2, 0])
    assert (replace(data, values=data.values + 1).values == values[:, [2, 0]] + 1).all()
    assert (pickle.loads(pickle.dumps(data)).values == values[:, [2, 0]]).all()
    with pytest.raises(bb.InputError, match=r"'g0'.*-1.*'c0'"):
        make_dataset(sparse.csc_array(-values), "counts")
    for layout in (sparse.csc_array, sparse.csr_array):
        damaged = layout(values)
        damaged.indices[1] = 7
        with pytest.raises(bb.InputError, match=r"`indices`.*\b7\b"):
            make_dataset(damaged)


def test_dense_method_on_an_oversized_matrix_suggests_sparse_methods():
    data = make_dataset(sparse.eye_array(300_000, format="csc"))
    with pytest.raises(bb.NotApplicableError, match=r"plage.*300,000 × .*ucell, ulm"):
        compute_scores("plage", data, make_random_sets(np.random.default_rng(0), 300_000))


@pytest.mark.parametrize(
    ("method", "bulk_correlation"), [("mean_score", -0.7), ("zscore", -0.7), ("singscore", 0.6)]
)
def test_cell_scores_are_uncorrelated_with_depth(method, bulk_correlation):
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.outer(rng.lognormal(-2.5, 1.5, 3000), rng.lognormal(0, 0.6, 300)))
    sets = make_random_sets(rng, 3000)

    def compute_depth_correlation(cells):
        table = compute_scores(method, make_dataset(counts, "counts", cells=cells), sets).iloc[:25]
        return np.median([spearmanr(row, counts.sum(axis=0))[0] for row in table.to_numpy()])

    assert abs(compute_depth_correlation(cells=True)) < 0.2
    assert compute_depth_correlation(cells=False) / bulk_correlation > 1
