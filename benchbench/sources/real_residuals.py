"""Simulate studies with the genes, sets and residual covariance of real ones."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.catalogues.schema import Half
from benchbench.genewise.normalise import compute_library_sizes
from benchbench.genewise.simulated_effects import find_enriched_sets
from benchbench.genewise.voom import compute_voom_log_cpm
from benchbench.model.arrays import Mask, Matrix, Vector, make_numbered_ids
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.model_matrix import compute_residuals
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE, Tags, Trial
from benchbench.sources import compendium
from benchbench.sources.noise import NoiseModel
from benchbench.sources.sample_layout import build_two_group_design
from benchbench.sources.set_effects import SetEffects, SetShift
from benchbench.sources.set_layout import Count, EffectRange, Fraction, SimulatedSets
from benchbench.utils.memory import check_matrix_memory

# Without independent noise the data would have the rank of the study's residuals, and a method
# could remove all noise by projection.
_INDEPENDENT_VARIANCE = 0.2
_MIN_RESIDUAL_DF = 4
# The biological variance of a count is at least this fraction of its total variance.
_MIN_BIOLOGICAL_FRACTION = 0.1


@dataclass(frozen=True, eq=False)
class FittedStudy:
    """A real study and its model, on the log2 scale.

    total_sd: each gene's residual standard deviation, which is the unit of effects.
    biological_sd: the same without the Poisson noise of counts.
    library_sizes: for counts, those of the real samples.
    """

    trial: Trial
    noise: NoiseModel
    means: Vector
    total_sd: Vector
    biological_sd: Vector
    library_sizes: Vector | None


def _fit_study(
    variant: Tags,
    audit: Audit,
    *,
    catalogue: compendium.Catalogue,
    sets: str | compendium.Names | None,
    sets_file: Path | None,
    set_size: int,
    max_set_size: int,
) -> FittedStudy:
    trial = compendium.compendium(
        variant, audit, catalogue=catalogue, sets=sets, sets_file=sets_file
    ).reorder()
    design = trial.data.design
    if design is None or design.residual_df < _MIN_RESIDUAL_DF:
        raise InputError(
            f"real_residuals: {variant['dataset']} has {design.residual_df if design else 0} "
            f"residual degrees of freedom; at least {_MIN_RESIDUAL_DF} are required. Set "
            f"`datasets` "
            f"to studies with more samples."
        )
    trial = trial.take_genes(np.ptp(trial.data.values, axis=1) > 0)
    trial = trial.take_sets(trial.sets.is_size_between(set_size, max_set_size))
    values, library_sizes = trial.data.values, None
    poisson_variance = np.zeros(trial.data.n_genes)
    if trial.data.scale == "counts":
        library_sizes = compute_library_sizes(values)
        poisson_variance = (1 / (values + 0.5)).mean(axis=1) / np.log(2) ** 2
        values = compute_voom_log_cpm(values, library_sizes)
    residuals = compute_residuals(values.T, design.matrix()).T
    norms = np.linalg.norm(residuals, axis=1, keepdims=True).clip(np.finfo(float).tiny)
    loadings = np.sqrt(1 - _INDEPENDENT_VARIANCE) * residuals / norms
    variance = norms[:, 0] ** 2 / design.residual_df
    return FittedStudy(
        trial,
        NoiseModel(trial.sets, 0.0, (loadings,), np.full(variance.size, _INDEPENDENT_VARIANCE)),
        values.mean(axis=1),
        np.sqrt(variance),
        np.sqrt(np.maximum(variance - poisson_variance, _MIN_BIOLOGICAL_FRACTION * variance)),
        library_sizes,
    )


def _check_options(
    *,
    catalogue: compendium.Catalogue,
    datasets: compendium.Names | None,
    half: Half | None,
    sets: str | compendium.Names | None,
    sets_file: Path | None,
    samples: int,
    case_fraction: float,
) -> None:
    compendium.check_options(
        catalogue=catalogue, datasets=datasets, half=half, sets=sets, sets_file=sets_file
    )
    build_two_group_design(samples, case_fraction)


@register.source(
    variants=compendium.list_variants,
    fetch=compendium.fetch_study,
    load=_fit_study,
    cite=compendium.list_citations,
    check=_check_options,
)
def real_residuals(
    rng: np.random.Generator,
    null: bool,
    loaded: FittedStudy,
    samples: Count = 20,
    case_fraction: Fraction = 0.5,
    effect: Annotated[float, Ge(0)] = 0.8,
    effect_range: EffectRange = 1.0,
    de_sets: Annotated[int, Ge(0)] = 5,
    de_fraction: Fraction = 1.0,
    shift: SetShift = "coexpressed",
    spared_sets: Annotated[int, Ge(0)] = 0,
    *,
    catalogue: compendium.Catalogue,
    sets: str | compendium.Names | None = None,
    sets_file: Path | None = None,
    set_size: Count = DEFAULT_MIN_SIZE,
    max_set_size: Count = DEFAULT_MAX_SIZE,
) -> Trial:
    """Simulated studies of any size, with the genes, sets and co-expression of real ones.

    A sample is the genes' means, plus a normal combination of the study's residuals (80% of the
    variance), plus independent noise. Counts are Poisson around it, with real library sizes. The
    samples are independent, so the data is exactly null without effects. A set that shares a
    changed gene with a DE set is neither enriched nor null.

    samples: the total sample count of both groups.
    case_fraction: the fraction of samples that are cases, rounded down.
    effect: the change, in each gene's residual standard deviations; 0 changes nothing.
    effect_range: the ratio of the largest to the smallest effect of a DE set.
    de_sets: the number of sets with an effect. Each has a random direction.
    de_fraction: the fraction of a DE set's genes that change.
    shift: `up` for one direction; `both` for half up and half down; `few` for a quarter as many, by
        twice as much; `coexpressed` for changes in proportion to a gene's covariance with its set.
    spared_sets: protect up to this many unchanged sets from the step `change_background`.
    catalogue: the name of a compendium, or the path of its YAML file.
    datasets: the studies to use; each has its own replicates.
    half: use only the studies of this half of the catalogue's split, `tuning` or `test`.
    sets: a named collection of gene sets, or several to pool; by default the catalogue's.
    sets_file: a file of gene sets, which replaces the catalogue's.
    set_size: smaller sets are dropped.
    max_set_size: larger sets are dropped.
    """
    study = loaded
    design = build_two_group_design(samples, case_fraction)
    check_matrix_memory("the simulation", study.means.size, samples)
    if de_sets > (set_count := len(study.trial.sets)):
        raise InputError(
            f"real_residuals: `de_sets` is {de_sets}, but only {set_count} sets have between "
            f"`set_size` ({set_size}) and `max_set_size` ({max_set_size}) genes."
        )
    simulated_sets = _assign_roles(
        rng,
        study.noise,
        SetEffects(de_fraction, shift, effect_range),
        0 if null or effect == 0 else de_sets,
        spared_sets,
    )
    effects = effect * simulated_sets.pattern * study.total_sd
    values = study.biological_sd[:, None] * study.noise.draw(rng, samples)
    values += study.means[:, None] + np.outer(effects, design.case - 0.5)
    if study.library_sizes is not None:
        values = _draw_counts(rng, values, rng.choice(study.library_sizes, samples))
    data = replace(
        study.trial.data,
        values=values,
        samples=make_numbered_ids("sample", samples),
        design=design,
        survival=None,
        sample_table=None,
    )
    about = {"study": study.trial.about["study"]}
    return Trial(data, simulated_sets.sets, simulated_sets.truth, effects, about=about)


def _assign_roles(
    rng: np.random.Generator, noise: NoiseModel, effects: SetEffects, de_sets: int, spared_sets: int
) -> SimulatedSets:
    """Select the DE sets uniformly, and the spared sets among those with no changed gene."""
    sets = noise.sets
    de_indices = rng.choice(len(sets), de_sets, replace=False)
    pattern = effects.draw_pattern(rng, noise, de_indices)
    is_unchanged: Mask = sets.sum(np.abs(pattern)) == 0
    enriched = np.where(is_unchanged, 0.0, np.nan)
    enriched[de_indices[find_enriched_sets(sets, pattern)[de_indices]]] = 1
    spared = np.zeros(len(sets))
    spared[rng.permutation(np.flatnonzero(is_unchanged))[:spared_sets]] = 1
    return SimulatedSets(sets, pattern, enriched, spared if spared_sets else None)


def _draw_counts(rng: np.random.Generator, log_cpm: Matrix, library_sizes: Vector) -> Matrix:
    return rng.poisson(np.exp2(log_cpm) * library_sizes / 1e6).astype(np.float64)
