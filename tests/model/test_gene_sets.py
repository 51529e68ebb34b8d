import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchbench import GeneSets, InputError
from benchbench.model.gene_sets import SetCollection

GENES = np.array(list("abcdef"), dtype=object)
WEIGHTED_SETS = st.dictionaries(st.sampled_from("abcdefg"), st.sampled_from([-2.0, -1.0, 0.5, 1.0]))


def as_dicts(sets, genes):
    dense = sets.weighted_matrix.toarray()
    return [{genes[g]: row[g] for g in np.flatnonzero(row)} for row in dense]


@given(st.lists(WEIGHTED_SETS, min_size=2, max_size=4), st.permutations(range(6)))
def test_subsets_preserve_gene_weights(dicts, order):
    sets = SetCollection.from_dict({f"s{k}": weights for k, weights in enumerate(dicts)}).match(
        GENES
    )
    kept_genes = GENES[order[:4]]
    expected = [
        {gene: weights[gene] for gene in weights if gene in kept_genes} for weights in dicts[::-1]
    ]
    subset = sets.take(np.arange(len(dicts))[::-1]).take_genes(np.array(order[:4]))
    assert as_dicts(subset, kept_genes) == expected
    for rows, reindexed_sets in (subset.drop_unused_genes(), subset.expand_memberships()):
        assert as_dicts(reindexed_sets, kept_genes[rows]) == expected


def test_unit_weights_become_none_and_zero_weights_are_dropped():
    assert SetCollection.from_dict({"s": {"a": 1, "b": 1}}).match(GENES).weights is None
    sets = SetCollection.from_dict({"s": {"a": 0, "b": -1}, "t": ["c"]}).match(GENES)
    assert (as_dicts(sets, GENES), sets.is_signed) == ([{"b": -1}, {"c": 1}], True)


def test_duplicate_gene_raises_only_if_its_weights_differ():
    def match_duplicate_gene(*weights):
        return SetCollection(GENES[:1], GENES[[1, 1]], np.array([0, 2]), weights).match(GENES)

    assert match_duplicate_gene(-1, -1).weights.tolist() == [-1]
    with pytest.raises(InputError, match=r"'b'.* 1 .* -1"):
        match_duplicate_gene(1, -1)


@pytest.mark.parametrize(
    ("construct", "pattern"),
    [
        (lambda: GeneSets.from_rows(["s"], [[0, 3]], 3), "0 to 2.*0, 3"),
        (lambda: GeneSets.from_rows(["s"], [[-1]], 3), "0 to 2.*-1"),
        (lambda: GeneSets.from_rows(["s"], [[True, False, True]], 3), "bool"),
        (lambda: GeneSets.from_rows(["s"], [[0.5]], 3), "float64.*0.5"),
        (lambda: GeneSets.from_rows(["s", "s"], [[0], [1]], 3), "sets.*: s"),
        (lambda: GeneSets.from_rows(["s"], [[0], [1]], 3), "`names`.*1.*2"),
        (lambda: GeneSets.from_rows(["s"], [[0]], 3, [[np.nan]]), "`weights`"),
        (lambda: GeneSets(["s"], [2, 1], [0, 2], 3), "`members`"),
        (lambda: GeneSets(["s"], [1, 2], [0, 5], 3), "`offsets`.*2.*0, 5"),
    ],
)
def test_invalid_arguments_raise(construct, pattern):
    with pytest.raises(InputError, match=pattern):
        construct()
