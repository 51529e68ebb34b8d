"""Simulate UMI counts of single cells nested in donors."""

from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Ge, Le

from benchbench import register
from benchbench.genewise.simulated_effects import Shift
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.trial import Trial
from benchbench.sources.noise import NoiseOptions
from benchbench.sources.sample_layout import build_two_group_design
from benchbench.sources.set_layout import (
    Count,
    Fraction,
    Ratio,
    SetCorrelation,
    build_set_layout,
)
from benchbench.utils.memory import check_matrix_memory

LogStandardDeviation = Annotated[float, Ge(0), Le(3)]


def _check_options(
    genes: int,
    donors: int,
    cells_per_donor: int,
    sets: int,
    set_size: int,
    de_sets: int,
    de_fraction: float,
    shift: Shift,
) -> None:
    check_matrix_memory("the simulation", genes, donors * cells_per_donor)
    build_set_layout(genes, sets, set_size, None, de_sets, None, de_fraction, shift, False)


@register.source(check=_check_options)
def single_cells(
    rng: np.random.Generator,
    null: bool,
    genes: Count = 2000,
    donors: Annotated[int, Ge(4)] = 8,
    cells_per_donor: Count = 100,
    depth: Annotated[float, Ge(100), Le(1e6)] = 1000.0,
    depth_sd: LogStandardDeviation = 0.5,
    case_depth: Ratio = 1.0,
    dropout: Annotated[float, Ge(0), Le(0.9)] = 0.1,
    gene_sd: LogStandardDeviation = 1.5,
    donor_sd: LogStandardDeviation = 0.3,
    cell_sd: LogStandardDeviation = 0.5,
    correlation: SetCorrelation = 0.1,
    fold_change: Annotated[float, Ge(1), Le(1000)] = 1.5,
    de_fraction: Fraction = 0.5,
    shift: Shift = "up",
    sets: Count = 50,
    de_sets: Annotated[int, Ge(0)] = 5,
    set_size: Count = 30,
) -> Trial:
    """Simulated single cells: Poisson counts, from rates that vary between donors and cells.

    Half of the donors are cases. Each column is a cell, with its donor's group, so methods treat
    cells as replicates unless the step `pseudobulk` sums them by the column `donor`. Standard
    deviations are on the natural log scale.

    genes: the number of genes.
    donors: the total donor count of both groups.
    cells_per_donor: the number of cells of each donor.
    depth: the typical total count of a cell, before dropout.
    depth_sd: the standard deviation of the cells' depths.
    case_depth: the depth of the cases' cells, as a multiple of that of the controls'.
    dropout: the probability that a count is set to zero, in addition to sampling zeros.
    gene_sd: the standard deviation of the genes' mean expression.
    donor_sd: the standard deviation of a gene between donors.
    cell_sd: the standard deviation of a gene between one donor's cells.
    correlation: the correlation of the donor effects between genes of one set.
    fold_change: the ratio of a changed gene's means; 1 changes nothing.
    de_fraction: the fraction of a DE set's genes that change.
    shift: `up`; `both` for half up and half down; `few` for a quarter as many, by fold_change².
    sets: the total number of sets.
    de_sets: the number of sets with an effect.
    set_size: the number of genes in a set.
    """
    from scipy.sparse import csc_array, hstack

    groups = build_two_group_design(donors, 0.5, False)
    layout = build_set_layout(genes, sets, set_size, None, de_sets, None, de_fraction, shift, False)
    simulated_sets, noise_model = layout.draw(rng, NoiseOptions(correlation))
    if null or fold_change == 1:
        simulated_sets = simulated_sets.remove_effect()
    effects = np.log2(fold_change) * simulated_sets.pattern
    abundances = rng.lognormal(0, gene_sd, (genes, 1))
    noise = donor_sd * noise_model.draw(rng, donors) - donor_sd**2 / 2
    rates = (
        depth
        * abundances
        / abundances.sum()
        * np.exp(noise)
        * np.exp2(np.outer(effects, groups.case))
    )
    rates[:, groups.case] *= case_depth

    def draw_donor_cells(donor: int) -> csc_array:
        shape = genes, cells_per_donor
        means = rates[:, [donor]] * rng.lognormal(0, depth_sd, cells_per_donor)
        means *= rng.lognormal(-(cell_sd**2) / 2, cell_sd, shape) * (rng.random(shape) >= dropout)
        return csc_array(rng.poisson(means))

    donor_indices = np.repeat(np.arange(donors), cells_per_donor)
    cell_ids = make_numbered_ids("cell", donor_indices.size)
    data = Dataset(
        hstack([draw_donor_cells(donor) for donor in range(donors)]),
        make_numbered_ids("gene", genes),
        cell_ids,
        "counts",
        Design(groups.case[donor_indices]),
        sample_table=pd.DataFrame(
            {"donor": make_numbered_ids("donor", donors)[donor_indices]}, cell_ids
        ),
        cells=True,
    )
    return Trial(data, simulated_sets.sets, {"enriched": simulated_sets.enriched}, effects)
