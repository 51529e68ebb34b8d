import numpy as np
import pandas as pd
import pytest

from benchbench import Dataset, Design, Trial
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.gene_sets import SetCollection


def to_sorted_tables(trial):
    """Return the contents of a trial as tables sorted by id."""
    data, sets = trial.data, trial.sets
    tables = [
        pd.DataFrame(data.values, data.genes, data.samples),
        pd.DataFrame(trial.parts["test"].values, data.genes, trial.parts["test"].samples),
        pd.DataFrame(sets.weighted_matrix.toarray(), sets.names, data.genes),
        pd.DataFrame({"effect": trial.effects, "length": data.lengths}, data.genes),
        pd.DataFrame(trial.truth, sets.names),
        data.sample_table.assign(case=data.design.case),
    ]
    return [table.sort_index().sort_index(axis=1) for table in tables]


@pytest.mark.parametrize("seed", [None, 0], ids=["by hash", "at random"])
@pytest.mark.parametrize("weighted", [False, True])
def test_reorder_keeps_values_aligned_with_ids(seed, weighted):
    rng = np.random.default_rng(1)
    # Large enough to be copied in several chunks.
    genes, samples = make_numbered_ids("g", 9000), make_numbered_ids("s", 10)
    table = pd.DataFrame({"age": rng.random(10)}, samples)
    design = Design(np.arange(10) < 4)
    lengths = rng.random(9000)
    data = Dataset(rng.random((9000, 10)), genes, samples, "log", design, None, lengths, table)
    test = Dataset(rng.random((9000, 3)), genes, samples[:3])
    members_by_set = {
        f"set{size}": list(rng.choice(genes, size, replace=False)) for size in (30, 0, 1, 8)
    }
    if weighted:
        members_by_set = {
            name: {gene: rng.normal() for gene in members}
            for name, members in members_by_set.items()
        }
    sets = SetCollection.from_dict(members_by_set).match(genes)
    trial = Trial(data, sets, {"target": rng.random(4)}, rng.random(9000), {"test": test})
    reordered_trial = trial.reorder(None if seed is None else np.random.default_rng(seed))
    assert (reordered_trial.data.genes != genes).any() and (
        reordered_trial.data.samples != samples
    ).any()
    assert all((np.diff(rows) > 0).all() for rows in reordered_trial.sets)
    for actual, expected in zip(
        to_sorted_tables(reordered_trial), to_sorted_tables(trial), strict=True
    ):
        pd.testing.assert_frame_equal(actual, expected)
