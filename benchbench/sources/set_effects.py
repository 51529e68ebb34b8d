"""Add effects to sets that may overlap."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from benchbench.genewise.simulated_effects import make_shift_pattern
from benchbench.model.arrays import Indices, Vector
from benchbench.sources.noise import NoiseModel

SetShift = Literal["up", "both", "few", "coexpressed"]


@dataclass(frozen=True)
class SetEffects:
    """The fields are the generators' options of the same names."""

    de_fraction: float
    shift: SetShift
    effect_range: float

    def draw_pattern(
        self, rng: np.random.Generator, noise: NoiseModel, set_indices: Indices
    ) -> Vector:
        """Return each gene's effect multiplier. Each set has a random direction and strength.

        A gene that changes in several sets keeps the last change, so that effects never cancel.
        """
        sets = noise.sets
        pattern = np.zeros(noise.sets.n_genes)
        for index in set_indices:
            entries = rng.permutation(np.arange(sets.offsets[index], sets.offsets[index + 1]))
            members = sets.members[entries]
            signs = (
                np.ones(members.size) if sets.weights is None else np.sign(sets.weights[entries])
            )
            if self.shift == "coexpressed":
                count = make_shift_pattern(members.size, self.de_fraction, "up").size
                multipliers = noise.compute_covariances(members, signs)[:count]
                multipliers /= np.sqrt(np.mean(multipliers**2))
            else:
                multipliers = make_shift_pattern(members.size, self.de_fraction, self.shift)
                multipliers *= signs[: multipliers.size]
            strength = rng.choice([-1, 1]) * self.effect_range ** rng.uniform(-0.5, 0.5)
            pattern[members[: multipliers.size]] = strength * multipliers
        return pattern
