"""Start a project: one plugin, and one config that compares it with built-in methods."""

from os import PathLike
from pathlib import Path

from benchbench.model.errors import InputError

_METHOD_TEMPLATE = '''\
from benchbench import register


@register.score()
def my_method(expression, sets, clip: float = 3.0):
    """How far a set's standardised genes lie above all genes, in each sample.

    clip: the maximum absolute z-score of one value.
    """
    # `expression` is genes x samples, and the result is sets x samples. Iterating over `sets`
    # gives each set's rows. A parameter with a default is an option that a config may set.
    centred = expression - expression.mean(axis=1, keepdims=True)
    z = centred / expression.std(axis=1, keepdims=True).clip(min=1e-12)
    z = z.clip(-clip, clip)
    return sets.mean(z) - z.mean(axis=0)
'''

_CONFIG_TEMPLATE = """\
# my_method beside built-in methods. `benchbench list methods` shows the others.
format: 1
name: compare
seed: 1

# 1,000 genes and two sets of 30. Half of the first set is up in the cases; the second is null.
source: {linear_additive: {genes: 1000, de_fraction: 0.5, effect: 0.75}}
grid:
  samples: [10, 20, 40]
replicates: 200

methods: [my_method, gsva, ssgsea, plage, zscore, camera]
analysis: welch  # the test on scores; two sets are too few for the moderated t to pool
evaluators: [power, type1_error]
"""


def init_project(directory: str | PathLike[str]) -> list[Path]:
    """Write a project template and return its paths. If one exists already, write nothing."""
    files = {
        Path(directory, "methods", "my_method.py"): _METHOD_TEMPLATE,
        Path(directory, "configs", "compare.yaml"): _CONFIG_TEMPLATE,
    }
    for path in files:
        if path.exists() or path.is_symlink():
            raise InputError(
                f"{path} exists already, so nothing was written. Choose another directory."
            )
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is a file, where a directory is needed.")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(content)
    return list(files)
