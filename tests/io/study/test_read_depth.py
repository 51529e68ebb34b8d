import numpy as np
import pytest

from benchbench import Dataset, Design
from benchbench.io.study.read_depth import (
    compute_min_sample_count,
    find_expressed_genes,
    is_single_cell_matrix,
)


def get_expression_mask(counts, design):
    genes, samples = (list(map(str, range(size))) for size in np.shape(counts))
    return find_expressed_genes(Dataset(counts, genes, samples, "counts", design))[0].tolist()


def test_a_gene_needs_ten_reads_at_the_depth_of_the_shallow_libraries():
    tested_counts = np.array([[10, 10, 0, 0], [9, 9, 99, 99], [0, 0, 100, 100], [50, 0, 0, 0]])
    remaining_counts = np.array([1000, 1000, 10000, 10000]) - tested_counts.sum(axis=0)
    for case in ([0, 0, 1, 1], [0, 1, 0, 1]):
        assert get_expression_mask(np.vstack([tested_counts, remaining_counts]), Design(case)) == [
            True,
            False,
            True,
            False,
            True,
        ]


def test_min_sample_count_follows_the_smaller_group():
    assert compute_min_sample_count(Design(np.arange(20) < 3), 20) == 3
    assert compute_min_sample_count(Design(np.arange(60) < 30), 60) == 24
    assert compute_min_sample_count(None, 18) == 5
    six_groups = np.eye(6).repeat(3, axis=0)
    assert compute_min_sample_count(Design.linear(six_groups, [1, -1, 0, 0, 0, 0]), 18) == 3


@pytest.mark.parametrize(("reads", "expected"), [(3e3, True), (2e4, True), (1e6, False)])
def test_single_cells_are_distinguished_from_bulk_samples(reads, expected):
    rng = np.random.default_rng(0)
    abundances = np.exp(rng.normal(0, 2.5, (15_000, 1)))
    assert (
        is_single_cell_matrix(rng.poisson(reads * abundances / abundances.sum(), (15_000, 60)))
        is expected
    )


@pytest.mark.parametrize(("reads", "expected"), [(2e4, True), (1e6, False)])
def test_normalised_cells_are_detected_only_with_enough_columns(reads, expected):
    rng = np.random.default_rng(0)
    abundances = np.exp(rng.normal(0, 2.5, (15_000, 1)))
    counts = rng.poisson(reads * abundances / abundances.sum(), (15_000, 60))
    assert is_single_cell_matrix(np.log1p(1e4 * counts / counts.sum(axis=0))) is expected
    assert not is_single_cell_matrix(counts[:, :12])
