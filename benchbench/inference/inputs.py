"""The arguments of one plugin call, computed on request."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from benchbench.inference.dataset_cache import TransformedData
from benchbench.inference.method import Method
from benchbench.inference.seeding import RngFactory
from benchbench.model.arrays import Vector
from benchbench.model.gene_sets import GeneSets
from benchbench.plugins.input_providers import Providers
from benchbench.resampling.permutation import Permuter
from benchbench.resampling.permuted_labels import PermutedLabels


@dataclass(eq=False)
class PluginInputs(Mapping[str, Any]):
    """Arguments for a plugin, by parameter name: `computed` values, then `providers` on request.

    sets: the sets passed to the plugin, which exclude the untestable ones of `transformed.sets`.
    """

    providers: Providers
    method: Method
    transformed: TransformedData
    sets: GeneSets
    rng_factory: RngFactory
    computed: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.computed[name] if name in self.computed else self.providers[name](self)

    def __iter__(self) -> Iterator[str]:
        return iter({**self.providers, **self.computed})

    def __len__(self) -> int:
        return len(self.providers.keys() | self.computed.keys())

    @property
    def variance_prior(self) -> Callable[..., tuple[Vector, Vector]]:
        from benchbench.genewise.moderated import fit_variance_prior

        return fit_variance_prior

    def create_permuter(self, rotates: bool) -> Permuter:
        return Permuter(
            self.transformed.design,
            self.method.n_resamples,
            self.method.is_adaptive,
            self.rng_factory(),
            n_rows=max(self.sets.n_genes, len(self.sets)),
            rotates=rotates,
        )

    def make_permuted_labels(self) -> PermutedLabels:
        return self.create_permuter(rotates=False).make_permuted_labels(len(self.sets), "upper")
