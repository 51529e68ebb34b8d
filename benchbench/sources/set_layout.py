"""The simulators' gene sets and changed genes."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Gt, Le, Lt

from benchbench.genewise.simulated_effects import (
    draw_rows,
    find_enriched_sets,
    make_shift_pattern,
)
from benchbench.model.arrays import Indices, Vector, as_readonly, make_numbered_ids
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import Trial
from benchbench.plugins.options import OptionError
from benchbench.sources.noise import NoiseModel, NoiseOptions
from benchbench.sources.sample_layout import SampleLayout
from benchbench.sources.set_effects import SetEffects, SetShift
from benchbench.utils.memory import check_matrix_memory

Count = Annotated[int, Ge(1)]
Classes = Annotated[int, Ge(2)]
Ratio = Annotated[float, Ge(0.001), Le(1000)]
StandardDeviation = Annotated[float, Ge(0)]
Fraction = Annotated[float, Gt(0), Le(1)]
SetCorrelation = Annotated[float, Ge(0), Lt(1)]
EffectRange = Annotated[float, Ge(1), Le(100)]
Overlap = bool | Literal["all"]


@dataclass(frozen=True, eq=False)
class SimulatedSets:
    """Gene sets, each gene's effect multiplier (`pattern`) and each set's competitive truth.

    spared: if some sets are protected from all effects, 1 for those sets and 0 for the others.
    """

    sets: GeneSets
    pattern: Vector
    enriched: Vector
    spared: Vector | None = None

    @property
    def truth(self) -> dict[str, Vector]:
        if self.spared is None:
            return {"enriched": self.enriched}
        # A spared set changes less than the other genes, so it is not a competitive null.
        return {"enriched": np.where(self.spared, np.nan, self.enriched), "spared": self.spared}

    def remove_effect(self) -> SimulatedSets:
        return replace(
            self, pattern=np.zeros_like(self.pattern), enriched=np.zeros_like(self.enriched)
        )


@dataclass(frozen=True)
class SetLayout:
    """The assignment of genes to sets and effects. The DE sets have the lowest indices."""

    requested_genes: int | None
    sets: int
    set_size: int
    max_set_size: int
    de_sets: int
    de_genes: int | None
    de_fraction: float
    shift: SetShift
    overlap: Overlap
    spared_sets: int
    effect_range: float

    @cached_property
    def sizes(self) -> list[int]:
        """Set sizes, evenly spaced among DE and other sets alike, and equal in all replicates."""
        size_count = self.max_set_size - self.set_size + 1
        return [
            self.set_size + int((index + 0.5) * size_count / count)
            for count in (self.de_sets, self.sets - self.de_sets)
            for index in range(count)
        ]

    @cached_property
    def gene_count(self) -> int:
        return self.requested_genes or sum(self.sizes)

    @cached_property
    def patterns(self) -> list[Vector]:
        assert self.shift != "coexpressed"
        sizes = self.sizes[: self.de_sets]
        return [make_shift_pattern(size, self.de_fraction, self.shift) for size in sizes]

    def check(self) -> None:
        if self.de_sets > self.sets:
            raise OptionError(
                f"`de_sets` must be at most `sets` ({self.sets}); got {self.de_sets}.", "de_sets"
            )
        if self.max_set_size < self.set_size:
            raise OptionError(
                f"`max_set_size` must be at least `set_size` ({self.set_size}); got "
                f"{self.max_set_size}.",
                "max_set_size",
            )
        if self.overlap == "all":
            self._check_random_sets()
            return
        for option, value, is_set in [
            ("shift", self.shift, self.shift == "coexpressed"),
            ("spared_sets", self.spared_sets, self.spared_sets > 0),
            ("effect_range", self.effect_range, self.effect_range > 1),
        ]:
            if is_set:
                raise OptionError(f"`{option}: {value}` requires `overlap: all`.", option)
        if self.de_genes is not None:
            self._check_pool(self.de_genes)
        required_gene_count = sum(self.sizes)
        if self.overlap:
            de_set_gene_count = sum(self.sizes[: self.de_sets]) if self.de_genes is None else 0
            required_gene_count = de_set_gene_count + max(self.sizes[self.de_sets :], default=0)
        if required_gene_count > self.gene_count:
            raise OptionError(
                f"the sets require {required_gene_count:,} genes, but `genes` is "
                f"{self.gene_count:,}. Increase `genes`, or decrease `sets`, `de_sets` or "
                f"`set_size`.",
                "genes",
            )

    def _check_random_sets(self) -> None:
        if self.de_genes is not None:
            raise OptionError(
                "`de_genes` requires `overlap: true`; got `overlap: all`.", "de_genes"
            )
        if self.de_sets + self.spared_sets > self.sets:
            raise OptionError(
                f"`de_sets` ({self.de_sets}) and `spared_sets` ({self.spared_sets}) must sum to at "
                f"most `sets` ({self.sets}).",
                "spared_sets",
            )
        if self.max_set_size > self.gene_count:
            raise OptionError(
                f"`genes` must be at least the largest set size ({self.max_set_size}); got "
                f"{self.gene_count}.",
                "genes",
            )

    def _check_pool(self, de_genes: int) -> None:
        if de_genes > self.gene_count:
            raise OptionError(
                f"`de_genes` must be at most `genes` ({self.gene_count:,}); got {de_genes:,}.",
                "de_genes",
            )
        if not self.overlap:
            raise OptionError(
                "`de_genes` requires `overlap: true`, because sets drawn from one pool overlap.",
                "de_genes",
            )
        for size, pattern in zip(self.sizes, self.patterns, strict=False):
            if pattern.size > de_genes or size - pattern.size > self.gene_count - de_genes:
                raise OptionError(
                    f"a DE set needs {pattern.size} changed and {size - pattern.size} unchanged "
                    f"genes, but `de_genes` is {de_genes:,} of {self.gene_count:,} genes.",
                    "de_genes",
                )

    def draw(
        self, rng: np.random.Generator, noise_options: NoiseOptions
    ) -> tuple[SimulatedSets, NoiseModel]:
        if self.overlap == "all":
            noise = noise_options.draw_model(rng, self._draw_random_sets(rng))
            return self._assign_random_roles(rng, noise), noise
        simulated_sets = self._draw_around_de_sets(rng)
        return simulated_sets, noise_options.draw_model(rng, simulated_sets.sets)

    def _draw_random_sets(self, rng: np.random.Generator) -> GeneSets:
        """Draw independent sets from all genes, with log-uniform sizes."""
        quantiles = (np.arange(self.sets) + 0.5) / self.sets
        size_ratio = (self.max_set_size + 1) / self.set_size
        sizes = (self.set_size * size_ratio**quantiles).astype(np.intp)
        rows = [draw_rows(rng, 0, self.gene_count, size) for size in sizes.tolist()]
        return GeneSets.from_rows(make_numbered_ids("set", self.sets), rows, self.gene_count)

    def _assign_random_roles(self, rng: np.random.Generator, noise: NoiseModel) -> SimulatedSets:
        """Select the DE sets and the spared sets, without regard to any property of the sets.

        The effects depend only on the members of these sets. The members of every other set are
        therefore independent of the effects, which is the competitive null.
        """
        sets = noise.sets
        ranks = rng.permutation(self.sets)
        is_de, is_spared = ranks < self.de_sets, ranks >= self.sets - self.spared_sets
        effects = SetEffects(self.de_fraction, self.shift, self.effect_range)
        pattern = effects.draw_pattern(rng, noise, np.flatnonzero(is_de))
        pattern[sets.take(is_spared).members] = 0
        enriched = np.where(is_de, np.where(find_enriched_sets(sets, pattern), 1.0, np.nan), 0.0)
        spared = is_spared.astype(np.float64) if self.spared_sets else None
        return SimulatedSets(sets, pattern, enriched, spared)

    def _draw_around_de_sets(self, rng: np.random.Generator) -> SimulatedSets:
        if not self.overlap:
            return self._disjoint_sets
        if self.de_genes is None:
            rows, pattern = self._assign_consecutive_genes(self.de_sets)
            start = sum(self.sizes[: self.de_sets])
        else:
            rows, pattern = self._draw_from_pool(self.de_genes, rng)
            start = 0
        rows += [
            draw_rows(rng, start, self.gene_count, size) for size in self.sizes[self.de_sets :]
        ]
        return self._build_sets(rows, pattern)

    @cached_property
    def _disjoint_sets(self) -> SimulatedSets:
        return self._build_sets(*self._assign_consecutive_genes(self.sets))

    def _assign_consecutive_genes(self, count: int) -> tuple[list[Indices], Vector]:
        starts = np.cumsum([0, *self.sizes[:count]])
        rows: list[Indices] = [
            np.arange(starts[index], starts[index + 1]) for index in range(count)
        ]
        pattern = np.zeros(self.gene_count)
        for members, multipliers in zip(rows, self.patterns, strict=False):
            pattern[members[: multipliers.size]] = multipliers
        return rows, pattern

    def _draw_from_pool(
        self, de_genes: int, rng: np.random.Generator
    ) -> tuple[list[Indices], Vector]:
        up_gene_count = (de_genes + 1) // 2 if self.shift == "both" else de_genes
        pattern = np.zeros(self.gene_count)
        pattern[:up_gene_count] = 2.0 if self.shift == "few" else 1.0
        pattern[up_gene_count:de_genes] = -1.0
        rows: list[Indices] = []
        for size, multipliers in zip(self.sizes, self.patterns, strict=False):
            up_count = int(np.count_nonzero(multipliers > 0))
            strata = [
                (0, up_gene_count, up_count),
                (up_gene_count, de_genes, multipliers.size - up_count),
                (de_genes, self.gene_count, size - multipliers.size),
            ]
            rows.append(
                np.concatenate([draw_rows(rng, *stratum) for stratum in strata if stratum[2]])
            )
        return rows, pattern

    def _build_sets(self, rows: list[Indices], pattern: Vector) -> SimulatedSets:
        sets = GeneSets.from_rows(make_numbered_ids("set", self.sets), rows, self.gene_count)
        enriched = find_enriched_sets(sets, pattern).astype(np.float64)
        # The other sets are unchanged or drawn at random, so any excess is chance under the null.
        enriched[self.de_sets :] = 0.0
        return SimulatedSets(sets, as_readonly(pattern), as_readonly(enriched))


@lru_cache(maxsize=64)
def build_set_layout(
    genes: int | None,
    sets: int,
    set_size: int,
    max_set_size: int | None,
    de_sets: int,
    de_genes: int | None,
    de_fraction: float,
    shift: SetShift,
    overlap: Overlap,
    spared_sets: int = 0,
    effect_range: float = 1.0,
) -> SetLayout:
    """Return a validated layout. It is cached, so that replicates share its deterministic parts."""
    max_size = max_set_size or set_size
    layout = SetLayout(
        genes, sets, set_size, max_size, de_sets, de_genes, de_fraction, shift, overlap,
        spared_sets, effect_range,
    )  # fmt: skip
    layout.check()
    return layout


def check_layout(
    genes: int | None,
    sets: int,
    set_size: int,
    max_set_size: int | None,
    de_sets: int,
    de_genes: int | None,
    de_fraction: float,
    shift: SetShift,
    overlap: Overlap,
    spared_sets: int,
    effect_range: float,
    samples: int,
    case_fraction: float,
    paired: bool,
    classes: int,
    trait: bool,
    batch_effect: float,
    covariates: int,
    covariate_effect: float,
    confounding: float,
    hidden: bool,
) -> None:
    check_matrix_memory("the simulation", genes or sets * set_size, samples)
    build_set_layout(
        genes, sets, set_size, max_set_size, de_sets, de_genes, de_fraction, shift, overlap,
        spared_sets, effect_range,
    )  # fmt: skip
    SampleLayout(
        samples, case_fraction, paired, classes, trait,
        batch_effect, covariates, covariate_effect, confounding, hidden,
    ).check()  # fmt: skip


def permute_names(trial: Trial, rng: np.random.Generator) -> Trial:
    """Permute gene and set names, which otherwise reveal the changed ones by their low numbers."""
    genes = rng.permutation(trial.data.genes)
    return replace(
        trial,
        data=replace(trial.data, genes=genes),
        sets=replace(trial.sets, names=rng.permutation(trial.sets.names)),
        parts={name: replace(part, genes=genes) for name, part in trial.parts.items()},
    )
