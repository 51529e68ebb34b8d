"""The inputs that methods and analyses can request, and the function that provides each.

`benchbench.register` validates a plugin's parameters against these tables, and
`benchbench.inference` calls a provider only if the plugin requests that input.
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchbench.inference.inputs import PluginInputs

type Providers = Mapping[str, Callable[[PluginInputs], Any]]

_COMMON_PROVIDERS: Providers = {
    "expression": lambda inputs: inputs.transformed.expression,
    "data": lambda inputs: inputs.transformed.data,
    "sets": lambda inputs: inputs.sets,
    "set_weights": lambda inputs: inputs.sets.weights,
    "rng": lambda inputs: inputs.rng_factory(),
    "fold": lambda inputs: inputs.transformed.data.fold,
}

SCORE_PROVIDERS: Providers = {
    **_COMMON_PROVIDERS,
    "gene_moments": lambda inputs: inputs.transformed.gene_moments,
}

TEST_PROVIDERS: Providers = {
    **_COMMON_PROVIDERS,
    "design": lambda inputs: inputs.transformed.design,
    "blocks": lambda inputs: inputs.transformed.design.blocks,
    "nuisance": lambda inputs: inputs.transformed.design.nuisance,
    "weights": lambda inputs: inputs.transformed.weights,
    "fit": lambda inputs: inputs.transformed.fit,
    "ranking": lambda inputs: inputs.transformed.ranking,
    "significance": lambda inputs: inputs.transformed.significance,
    "variance_prior": lambda inputs: inputs.variance_prior,
    "permutations": lambda inputs: inputs.method.n_resamples,
    "adaptive": lambda inputs: inputs.method.is_adaptive,
    "permute": lambda inputs: inputs.create_permuter(rotates=False),
    "rotate": lambda inputs: inputs.create_permuter(rotates=True),
    "null_labelings": lambda inputs: inputs.make_permuted_labels(),
}

ANALYSIS_PROVIDERS: Providers = {
    "data": _COMMON_PROVIDERS["data"],
    "rng": _COMMON_PROVIDERS["rng"],
    "design": TEST_PROVIDERS["design"],
    "permutations": TEST_PROVIDERS["permutations"],
    "survival": lambda inputs: inputs.transformed.data.survival,
}

# The names without a provider are intermediate results, which the caller passes as values.
SCORE_INPUTS = frozenset(SCORE_PROVIDERS)
TEST_INPUTS = frozenset(TEST_PROVIDERS)
STATISTIC_INPUTS = TEST_INPUTS | {"labelings", "open_sets", "prepared", "observed", "null"}
ANALYSIS_INPUTS = frozenset(ANALYSIS_PROVIDERS) | {"scores", "names", "parts"}
