"""Simulate RNA-seq counts, with each gene's mean, dispersion and length drawn from a pool."""

from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from benchbench import register
from benchbench.model.arrays import Matrix, make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.trial import Trial
from benchbench.sources import pools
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


@register.source(
    check=check_layout,
    fetch=pools.compute_pool_checksum,
    load=pools.load_pool,
    citation="Rahmatallah, Emmert-Streib and Glazko (2016), Brief Bioinform 17:393",
)
def negative_binomial(
    rng: np.random.Generator,
    null: bool,
    loaded: pools.GenePool | None,
    genes: Count | None = None,
    samples: Count = 20,
    fold_change: Annotated[float, Ge(1), Le(1000)] = 2.0,
    de_fraction: Fraction = 0.25,
    shift: SetShift = "both",
    sets: Count = 1000,
    de_sets: Annotated[int, Ge(0)] = 50,
    set_size: Count = 16,
    max_set_size: Count | None = None,
    overlap: Overlap = False,
    de_genes: Count | None = None,
    correlation: SetCorrelation = 0.0,
    case_fraction: Fraction = 0.5,
    paired: bool = False,
    pair_correlation: SetCorrelation = 0.5,
    library_sd: Annotated[float, Ge(0), Le(2)] = 0.0,
    pool: pools.PoolName = "stand_in",
    counts: Path | None = None,
    lengths: Path | None = None,
    case_dispersion: Ratio = 1.0,
    case_depth: Ratio = 1.0,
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
    """Simulated RNA-seq counts: negative binomial, with variance mu + phi × mu².

    Each gene draws its mu, phi and length together from a pool. A gene that goes up has the mean
    fold_change × mu in cases, and one that goes down has it in controls. The default is one setting
    of the 2016 paper's power study.

    genes: the number of genes; by default the sum of the set sizes.
    samples: the total sample count of both groups.
    fold_change: the ratio of a changed gene's means; 1 changes nothing.
    de_fraction: the fraction of a DE set's genes that change.
    shift: `up`; `both` for half up and half down; `few` for a quarter as many, by fold_change².
        With `overlap: all`, also `coexpressed`: in proportion to a gene's covariance with its set.
    sets: the total number of sets.
    de_sets: the number of sets with an effect.
    set_size: the number of genes in a set.
    max_set_size: if set, set sizes are evenly spaced from set_size to this value.
    overlap: draw the other sets at random from the genes outside the DE sets. With `all`,
        draw every set from all genes, with log-uniform sizes; each DE set has a random direction.
    de_genes: the size of a pool of changed genes for the DE sets; other sets sample all genes.
    correlation: the correlation of the biological variation between genes of one set. The
        correlation of their counts is lower, especially at low counts.
    case_fraction: the fraction of samples that are cases, rounded down.
    paired: each case has a matched control.
    pair_correlation: the correlation of a gene's biological variation within a pair.
    library_sd: the standard deviation of the natural log of the library sizes.
    pool: `pickrell`, which is downloaded, or `stand_in`, a formula fitted to it.
    counts: your own counts to fit the pool to: a table, whose samples are taken as one group, or a
        catalogue, whose first dataset is fitted within its groups.
    lengths: a file of gene lengths, for a table of counts.
    case_dispersion: phi in cases, as a multiple of phi in controls.
    case_depth: the library size of cases, as a multiple of that of controls.
    classes: the class count. Above two, the effect is in the last, and any difference is tested.
    trait: the outcome is a standard normal trait, and the effect is per unit of the trait.
    batch_effect: the standard deviation of the genes' log2 fold changes between two batches.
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
    if null or fold_change == 1:
        simulated_sets = simulated_sets.remove_effect()
    gene_count = simulated_sets.sets.n_genes
    gene_parameters = pools.draw_genes(loaded, gene_count, rng)
    shape = 1 / np.outer(gene_parameters.dispersions, np.where(groups.case, case_dispersion, 1.0))
    if correlation or coexpression or shared_variance or paired:
        noise = noise_model.draw_samples(rng, groups, pair_correlation)
        rates = _compute_gamma_quantiles(shape, noise)
    else:
        rates = rng.standard_gamma(shape, (gene_count, samples))
    rates *= gene_parameters.means[:, None] / shape
    rates *= rng.lognormal(-(library_sd**2) / 2, library_sd, samples)
    rates[:, groups.case] *= case_depth
    effects = np.log2(fold_change) * simulated_sets.pattern
    changed_rows = np.flatnonzero(effects)
    changed_effects = effects[changed_rows, None]
    rates[changed_rows] *= np.exp2(changed_effects * outcome + np.maximum(-changed_effects, 0.0))
    if nuisance.size:
        rates *= np.exp2(noise_model.draw_nuisance_shifts(rng, nuisance))
    data = Dataset(
        rng.poisson(rates).astype(np.float64),
        make_numbered_ids("gene", gene_count),
        make_numbered_ids("sample", samples),
        "counts",
        design,
        lengths=gene_parameters.lengths,
    )
    trial = Trial(data, simulated_sets.sets, simulated_sets.truth, effects)
    return permute_names(trial, rng) if anonymous else trial


def _compute_gamma_quantiles(shape: Matrix, normal_values: Matrix) -> Matrix:
    """Apply a Gaussian copula with exact gamma margins, so the counts stay negative binomial."""
    from scipy.special import gammaincinv, ndtr

    return gammaincinv(shape, ndtr(normal_values))
