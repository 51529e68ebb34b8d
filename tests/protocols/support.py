"""Build small trials, and run protocol steps on them as the engine does."""

from zlib import crc32

import numpy as np

from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import Trial
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.options import configure_plugin


def run_step(name, trial, null=False, **options):
    """Return the tags and the trial of every variant."""
    step = configure_plugin(find_plugin("protocol", name), options)

    def create_rng(tags):
        return np.random.default_rng(crc32(repr(sorted(tags.items())).encode()))

    variants = step.call({}, "variants") if "variants" in step.plugin.hooks else [{}]
    inputs = {"trial": trial, "rng_for": create_rng, "null": null}
    return [
        (tags, step.call({**inputs, "variant": tags, "rng": create_rng({**tags, "own": 1})}))
        for tags in variants
    ]


def generate_trials(name, trial, **options):
    return [result for tags, result in run_step(name, trial, **options) if "role" not in tags]


def make_trial(controls=6, cases=6, blocks=None, genes=200, values=None, sets=None, **fields):
    """Build a trial; by default with standard normal values and disjoint sets of ten genes."""
    case = np.arange(controls + cases) >= controls
    if values is None:
        values = np.random.default_rng(0).standard_normal((genes, case.size))
    genes = len(values)
    rows = np.arange(genes).reshape(-1, 10) if sets is None else sets
    fields = {"design": Design(case, blocks) if cases else None, **fields}
    data = Dataset(
        values, make_numbered_ids("g", genes), make_numbered_ids("s", case.size), **fields
    )
    gene_sets = GeneSets.from_rows(make_numbered_ids("set", len(rows)), rows, genes)
    return Trial(data, gene_sets, {"relevance": np.arange(len(rows), dtype=float)})


def make_paired_trial(count):
    return make_trial(count, count, blocks=np.arange(2 * count) % count)


def compute_mean_difference(data):
    case = data.design.case
    return data.values[:, case].mean(axis=1) - data.values[:, ~case].mean(axis=1)
