"""The simulators' sample design: groups, classes or a trait, a batch and covariates."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from benchbench.genewise.simulated_effects import round_down_fraction
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.design import Design
from benchbench.plugins.options import OptionError


@lru_cache(maxsize=64)
def build_two_group_design(
    samples: int, case_fraction: float = 0.5, paired: bool = False
) -> Design:
    """Return a two-group design with the controls before the cases."""
    case_count = round_down_fraction(case_fraction, samples)
    if min(case_count, samples - case_count) < 2:
        raise OptionError(
            f"`samples: {samples}` with `case_fraction: {case_fraction:g}` gives {case_count} "
            f"cases and {samples - case_count} controls; each group needs at least 2.",
            "samples",
        )
    if paired and 2 * case_count != samples:
        raise OptionError(
            f"`paired` requires equal groups, but there are {case_count} cases and "
            f"{samples - case_count} controls. Set `samples` to an even number and "
            f"`case_fraction` to 0.5.",
            "paired",
        )
    indices = np.arange(samples)
    return Design(indices >= samples - case_count, indices % case_count if paired else None)


class SimulatedDesign(NamedTuple):
    """A simulated design, and the sample-level terms that generate the data.

    design: the design that methods receive, without hidden columns.
    outcome: each sample's multiplier of a gene's effect: 1 for a case, or the trait value.
    nuisance: samples × (batch and covariates), each column scaled by its effect size.
    """

    design: Design
    outcome: Vector
    nuisance: Matrix


@dataclass(frozen=True)
class SampleLayout:
    """The sample design. The fields are the simulators' options of the same names."""

    samples: int
    case_fraction: float
    paired: bool
    classes: int
    trait: bool
    batch_effect: float
    covariates: int
    covariate_effect: float
    confounding: float
    hidden: bool

    @property
    def groups(self) -> Design:
        """The samples with the effect, as cases: a group, the last class or the top of a trait."""
        fraction = 1 / self.classes if self.classes > 2 else self.case_fraction
        return build_two_group_design(self.samples, fraction, self.paired)

    def check(self) -> None:
        if self.trait and self.classes > 2:
            raise OptionError(
                f"`trait` and `classes: {self.classes}` are mutually exclusive. Set only one.",
                "trait",
            )
        if self.paired and (self.trait or self.classes > 2 or self.batch_effect):
            raise OptionError(
                "`paired` cannot be combined with `trait`, `classes` above 2 or `batch_effect`.",
                "paired",
            )
        if self.samples <= (
            column_count := self.classes + bool(self.batch_effect) + self.covariates
        ):
            raise OptionError(
                f"`samples` must exceed the design's {column_count} columns; got {self.samples}.",
                "samples",
            )
        self.draw(np.random.default_rng(0))

    def draw(self, rng: np.random.Generator) -> SimulatedDesign:
        """Draw the design. Without a trait or covariates it is deterministic, and is cached."""
        return (
            self._simulate_design(rng)
            if self.trait or self.covariates
            else _build_deterministic_design(self)
        )

    def _simulate_design(self, rng: np.random.Generator) -> SimulatedDesign:
        groups, sample_count = self.groups, self.samples
        outcome = (
            np.sort(rng.standard_normal(sample_count)) if self.trait else groups.labeling[:, 0]
        )
        standardised_outcome = (outcome - outcome.mean())[:, None] / outcome.std()
        noise = rng.standard_normal((sample_count, self.covariates))
        covariates = (
            self.confounding * standardised_outcome + np.sqrt(1 - self.confounding**2) * noise
        )
        nuisance, blocks = self.covariate_effect * covariates, groups.blocks
        if self.batch_effect:
            batch = self._assign_batches()
            nuisance = np.column_stack([self.batch_effect * (batch - 0.5), nuisance])
            blocks = None if self.hidden else batch
        observed_covariates = covariates[:, :0] if self.hidden else covariates
        if self.classes == 2 and not self.trait:
            design = Design(
                groups.case, blocks, observed_covariates if observed_covariates.size else None
            )
            return SimulatedDesign(design, outcome, nuisance)
        classes = np.where(
            groups.case, self.classes - 1, np.arange(sample_count) % (self.classes - 1)
        )
        tested = outcome[:, None] if self.trait else np.eye(self.classes)[classes, 1:]
        design = Design.from_columns(
            tested, np.column_stack([np.ones(sample_count), observed_covariates]), blocks
        )
        return SimulatedDesign(design, outcome, nuisance)

    def _assign_batches(self) -> Indices:
        """Assign (1 + confounding) / 2 of the controls to batch 0, and of the cases to batch 1."""
        groups, fraction = self.groups, (1 + self.confounding) / 2
        controls = np.arange(groups.n_controls) >= round(fraction * groups.n_controls)
        cases = np.arange(groups.n_cases)[::-1] < round(fraction * groups.n_cases)
        return np.concatenate([controls, cases]).astype(np.int64)


@lru_cache(maxsize=64)
def _build_deterministic_design(layout: SampleLayout) -> SimulatedDesign:
    return layout._simulate_design(np.random.default_rng(0))
