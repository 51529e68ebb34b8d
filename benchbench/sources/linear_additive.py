"""Simulate log expression as the sum of a gene effect, a sample effect and noise."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design, Survival
from benchbench.model.trial import Trial
from benchbench.sources.noise import NoiseOptions
from benchbench.sources.sample_layout import SampleLayout
from benchbench.sources.set_effects import SetShift
from benchbench.sources.set_layout import (
    Classes,
    Count,
    EffectRange,
    Fraction,
    Overlap,
    Ratio,
    SetCorrelation,
    StandardDeviation,
    build_set_layout,
    check_layout,
    permute_names,
)

_MIN_SURVIVAL_TIME = 1e-6


@register.source(
    check=check_layout,
    citation="Hänzelmann, Castelo and Guinney (2013), BMC Bioinformatics 14:7",
)
def linear_additive(
    rng: np.random.Generator,
    null: bool,
    genes: Count = 1000,
    samples: Count = 20,
    effect: float = 0.5,
    de_fraction: Fraction = 0.5,
    shift: SetShift = "up",
    sets: Count = 2,
    de_sets: Annotated[int, Ge(0)] = 1,
    set_size: Count = 30,
    max_set_size: Count | None = None,
    overlap: Overlap = False,
    de_genes: Count | None = None,
    correlation: SetCorrelation = 0.0,
    case_fraction: Fraction = 0.5,
    paired: bool = False,
    pair_correlation: SetCorrelation = 0.5,
    gene_sd: StandardDeviation = 1.0,
    sample_sd: StandardDeviation = 1.0,
    effect_sd: StandardDeviation = 0.5,
    survival: bool = False,
    test_part: bool = False,
    case_sd: Ratio = 1.0,
    variance_df: Annotated[float, Ge(1)] | None = None,
    classes: Classes = 2,
    trait: bool = False,
    batch_effect: StandardDeviation = 0.0,
    covariates: Annotated[int, Ge(0)] = 0,
    covariate_effect: StandardDeviation = 0.5,
    confounding: SetCorrelation = 0.5,
    hidden: bool = False,
    anonymous: bool = False,
    coexpression: SetCorrelation = 0.0,
    shared_variance: SetCorrelation = 0.0,
    spared_sets: Annotated[int, Ge(0)] = 0,
    effect_range: EffectRange = 1.0,
) -> Trial:
    """Simulated microarray data: a gene effect plus a sample effect plus standard normal noise.

    y[i, j] = a[i] + b[j] + e[i, j]. For a changed gene in a case, b[j] is replaced by a draw from
    N(effect, effect_sd) that all changed genes of that sample share. The default is the 2013
    paper's power study. Its b[j] correlates all genes at 0.5: for independent genes and a plain
    shift, set sample_sd and effect_sd to 0.

    genes: the total number of genes, including those in no set.
    samples: the total sample count of both groups.
    effect: the mean change, in standard deviations of the noise; 0 changes nothing.
    de_fraction: the fraction of a DE set's genes that change.
    shift: `up`; `both` for half up and half down; `few` for a quarter as many, by twice as much.
        With `overlap: all`, also `coexpressed`: in proportion to a gene's covariance with its set.
    sets: the total number of sets.
    de_sets: the number of sets with an effect.
    set_size: the number of genes in a set.
    max_set_size: if set, set sizes are evenly spaced from set_size to this value.
    overlap: draw the other sets at random from the genes outside the DE sets. With `all`,
        draw every set from all genes, with log-uniform sizes; each DE set has a random direction.
    de_genes: the size of a pool of changed genes for the DE sets; other sets sample all genes.
    correlation: the correlation of the noise between genes of one set.
    case_fraction: the fraction of samples that are cases, rounded down.
    paired: each case has a matched control.
    pair_correlation: the correlation of a gene's noise between the two samples of a pair.
    gene_sd: the standard deviation of a[i].
    sample_sd: the standard deviation of b[j].
    effect_sd: the standard deviation of the change between cases.
    survival: add times from N(6, 2) in cases and N(10, 2) in controls, censored at N(10, 3).
    test_part: add an independent dataset with the same sets, as the part `test`.
    case_sd: the standard deviation of the noise in cases; in controls it is 1.
    variance_df: if set, each gene's variance is scaled by variance_df / chi², with variance_df
        degrees of freedom. Real microarrays have about 4.
    classes: the class count. Above two, the effect is in the last, and any difference is tested.
    trait: the outcome is a standard normal trait, and the effect is per unit of the trait.
    batch_effect: the standard deviation of the genes' differences between two batches.
    covariates: the number of standard normal covariates that affect the genes.
    covariate_effect: like batch_effect, per unit of a covariate.
    confounding: the correlation of the batch, and of each covariate, with the outcome.
    hidden: omit the batch and the covariates from the design that methods receive.
    anonymous: permute the gene and set names, so that they do not reveal the truth.
    coexpression: the mean correlation that a set adds to its genes, however many sets they are in.
        It varies between sets and between a set's genes.
    shared_variance: about this fraction of the noise variance is from five factors of all genes.
    spared_sets: with `overlap: all`, the number of sets whose genes never change.
    effect_range: with `overlap: all`, the ratio of the largest to the smallest effect of a DE set.
    """
    layout = SampleLayout(
        samples, case_fraction, paired, classes, trait,
        batch_effect, covariates, covariate_effect, confounding, hidden,
    )  # fmt: skip
    groups = layout.groups
    design, outcome, nuisance = layout.draw(rng)
    simulated_sets, noise_model = build_set_layout(
        genes, sets, set_size, max_set_size, de_sets, de_genes, de_fraction, shift, overlap,
        spared_sets, effect_range,
    ).draw(rng, NoiseOptions(correlation, coexpression, shared_variance))  # fmt: skip
    if null or effect == 0:
        simulated_sets = simulated_sets.remove_effect()
    effects = effect * simulated_sets.pattern
    changed_rows = np.flatnonzero(effects)
    first_case = groups.n_controls
    scales = np.sqrt(variance_df / rng.chisquare(variance_df, (genes, 1))) if variance_df else 1.0

    def draw_dataset(sample_prefix: str) -> Dataset:
        values = noise_model.draw_samples(rng, groups, pair_correlation)
        values[:, first_case:] *= case_sd
        sample_effects = rng.normal(0.0, sample_sd, samples)
        values += rng.normal(0.0, gene_sd, (genes, 1))
        values += sample_effects
        if trait:
            values[changed_rows] += np.outer(effects[changed_rows], outcome)
        else:
            effect_noise = np.outer(
                np.sign(effects[changed_rows]), rng.normal(0.0, effect_sd, groups.n_cases)
            )
            values[changed_rows, first_case:] += (
                effects[changed_rows, None] + effect_noise - sample_effects[first_case:]
            )
        if nuisance.size:
            values += noise_model.draw_nuisance_shifts(rng, nuisance)
        values *= scales
        return Dataset(
            values,
            make_numbered_ids("gene", genes),
            make_numbered_ids(sample_prefix, samples),
            design=design,
            survival=_draw_survival_times(rng, groups) if survival else None,
        )

    data = draw_dataset("sample")
    parts = {"test": draw_dataset("test")} if test_part else {}
    trial = Trial(data, simulated_sets.sets, simulated_sets.truth, effects, parts)
    return permute_names(trial, rng) if anonymous else trial


def _draw_survival_times(rng: np.random.Generator, design: Design) -> Survival:
    event_times = rng.normal(np.where(design.case, 6.0, 10.0), 2.0)
    censoring_times = rng.normal(10.0, 3.0, event_times.size)
    return Survival(
        np.maximum(np.minimum(event_times, censoring_times), _MIN_SURVIVAL_TIME),
        event_times <= censoring_times,
    )
