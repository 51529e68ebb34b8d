"""The simulation of Roder et al. (2019): ten gene groups, and 21 sets composed from them."""

from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.genewise.simulated_effects import find_enriched_sets
from benchbench.model.arrays import Indices, as_readonly, make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import Trial
from benchbench.sources.sample_layout import build_two_group_design
from benchbench.sources.set_layout import SetCorrelation


class _GeneGroup(NamedTuple):
    """Genes with one mean difference. A loading of 0 makes them independent."""

    size: int
    difference: float
    factor: int = 0
    loading: int = 0


_GENE_GROUPS = {
    "i": _GeneGroup(420, 0.0),
    "ii": _GeneGroup(20, 0.5),
    "iii": _GeneGroup(20, 0.25),
    "iv": _GeneGroup(20, 0.1),
    "v": _GeneGroup(20, 0.5, factor=0, loading=1),
    "vi": _GeneGroup(20, 0.25, factor=1, loading=1),
    "vii": _GeneGroup(20, 0.1, factor=2, loading=1),
    "viii+": _GeneGroup(10, 0.5, factor=3, loading=1),
    "viii-": _GeneGroup(10, -0.5, factor=3, loading=-1),
    "ix+": _GeneGroup(10, 0.5),
    "ix-": _GeneGroup(10, -0.5),
    "x": _GeneGroup(20, 0.0, factor=4, loading=1),
}

# Each set's gene count from the start of each group or, if negative, from its end.
_SET_COMPOSITIONS = {
    "a": {"i": 20},
    "b": {"ii": 20},
    "c": {"iii": 20},
    "d": {"iv": 20},
    "e": {"v": 20},
    "f": {"vi": 20},
    "g": {"vii": 20},
    "h": {"viii+": 10, "viii-": 10},
    "i": {"ix+": 10, "ix-": 10},
    "j": {"x": 20},
    "k": {"ii": 10, "v": 10},
    "l": {"ii": 10, "viii+": 5, "viii-": 5},
    "m": {"ii": 7, "iii": 7, "iv": 6},
    "n": {"v": 7, "vi": 7, "vii": 6},
    "o": {"ii": 4, "iii": 3, "iv": 3, "v": 4, "vi": 3, "vii": 3},
    "p": {"ix+": 10, "viii+": 5, "viii-": 5},
    "q": {"ii": -10, "viii+": -5, "viii-": -5},
    "r": {"ii": 3, "ix+": 10, "ix-": 7},
    "s": {"i": 10, "ii": 10},
    "t": {"i": 10, "v": 10},
    "u": {"i": 8, "ii": 2, "v": 2}
    | dict.fromkeys(["ix+", "ix-", "iii", "iv", "vi", "vii", "viii+", "x"], 1),
}

_SIZES, _DIFFERENCES, _FACTORS, _LOADINGS = map(np.array, zip(*_GENE_GROUPS.values(), strict=True))
_GROUP_INDICES = as_readonly(np.repeat(np.arange(len(_GENE_GROUPS)), _SIZES))


@register.source(citation="Roder, Linstid and Oliveira (2019), BMC Bioinformatics 20:257")
def correlated_blocks(
    rng: np.random.Generator,
    null: bool,
    samples: Annotated[int, Ge(4)] = 50,
    correlation: SetCorrelation = 0.6,
) -> Trial:
    """600 simulated genes of variance 1 in ten groups, with the sets `a` to `u` of 20 genes each.

    The groups differ in their mean change (0, 0.1, 0.25, 0.5, or ±0.5) and in whether
    their genes are correlated. Sets `a` (independent) and `j` (correlated) are unchanged.

    samples: the total sample count of two equal groups.
    correlation: between genes of a correlated group; negative if their changes have opposite signs.
    """
    design = build_two_group_design(samples)
    sets = _build_sets()
    effects = np.zeros(sets.n_genes) if null else _DIFFERENCES[_GROUP_INDICES]
    loadings = np.sqrt(correlation) * _LOADINGS[_GROUP_INDICES, None]
    factors = rng.standard_normal((_FACTORS.max() + 1, samples))
    values = np.sqrt(1 - loadings**2) * rng.standard_normal((sets.n_genes, samples))
    values += loadings * factors[_FACTORS[_GROUP_INDICES]] + effects[:, None] * design.case
    genes = make_numbered_ids("gene", sets.n_genes)
    data = Dataset(values, genes, make_numbered_ids("sample", samples), design=design)
    enriched = find_enriched_sets(sets, effects).astype(np.float64)
    return Trial(data, sets, {"enriched": enriched}, effects)


@cache
def _build_sets() -> GeneSets:
    def select_rows(group: str, count: int) -> Indices:
        rows = np.flatnonzero(list(_GENE_GROUPS).index(group) == _GROUP_INDICES)
        return rows[:count] if count > 0 else rows[count:]

    rows = [
        np.concatenate([select_rows(*item) for item in composition.items()])
        for composition in _SET_COMPOSITIONS.values()
    ]
    return GeneSets.from_rows(list(_SET_COMPOSITIONS), rows, _GROUP_INDICES.size)
