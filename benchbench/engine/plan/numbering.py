"""Enumerate the trials of a run without generating them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

import numpy as np

from benchbench.engine.config.experiment import MAX_TRIALS, Config, Experiment, GridPoint
from benchbench.engine.plan.result_keys import compute_method_key, compute_result_identity
from benchbench.inference.seeding import derive_key, get_seed_identity, serialize_key
from benchbench.model.arrays import Indices
from benchbench.model.errors import InputError, UnavailableError, format_examples, format_suggestion
from benchbench.model.trial import Tags
from benchbench.plugins.plugin import ConfiguredPlugin


@dataclass(frozen=True, eq=False)
class GridPointPlan:
    """The trials of one grid point: the Cartesian product of the variants on each axis.

    The axes are the source's datasets, the replicates (null replicates last), and the variants of
    each step. A trial number is a flat index into them, in row-major order.
    """

    experiment: Experiment
    grid_point: GridPoint
    seed: int
    datasets: Sequence[Tags]
    checksums: Sequence[str]
    step_variants: Sequence[Sequence[Tags]]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        replicates = self.experiment.replicates + self.experiment.null_replicates
        return (len(self.datasets), replicates, *map(len, self.step_variants))

    @property
    def size(self) -> int:
        return prod(self.shape)

    def get_axis_indices(self, trial_number: int) -> tuple[int, ...]:
        """Return the trial's index on each axis."""
        indices = []
        for length in reversed(self.shape):
            trial_number, index = divmod(trial_number, length)
            indices.append(index)
        return tuple(reversed(indices))

    def get_replicate(self, index: int) -> tuple[int, bool]:
        """Return the 1-based number of a replicate, and whether it is a null replicate."""
        is_null = index >= self.experiment.replicates
        return index + 1 - is_null * self.experiment.replicates, is_null

    def get_tags(self, trial_number: int) -> Tags:
        dataset, replicate, *variants = self.get_axis_indices(trial_number)
        replicate_number, is_null = self.get_replicate(replicate)
        tags = {**self.grid_point.settings, **self.datasets[dataset], "replicate": replicate_number}
        for axis, index in zip(self.step_variants, variants, strict=True):
            tags |= axis[index]
        return tags | {"role": get_null_role(tags.get("role", ""))} if is_null else tags

    def describe_trial(self, trial_number: int) -> str:
        return ", ".join(f"{tag}={value}" for tag, value in self.get_tags(trial_number).items())

    @cached_property
    def seed_identities(self) -> list[bytes]:
        """The seed identity of the source, prefixed with the run's seed, then that of each step."""
        source = serialize_key(self.seed) + get_seed_identity(self.grid_point.source)
        return [source, *map(get_seed_identity, self.grid_point.steps)]

    def derive_origin_key(self, trial_number: int) -> bytes:
        """Return the key of the source's random stream, common to one dataset and replicate."""
        dataset, replicate, *_ = self.get_axis_indices(trial_number)
        origin = serialize_key(self.datasets[dataset], *self.get_replicate(replicate))
        return derive_key(self.seed_identities[0], origin)

    def compute_keys(self) -> Indices:
        """Return the 63-bit key under which each trial's results are stored."""
        limits = self.experiment.min_size, self.experiment.max_size, self.experiment.keep_order
        stages = b"".join(
            map(compute_result_identity, [self.grid_point.source, *self.grid_point.steps])
        )
        root_key = derive_key(stages, serialize_key(self.seed, limits))
        axes = [
            [serialize_key(*pair) for pair in zip(self.datasets, self.checksums, strict=True)],
            [b"%d %d" % self.get_replicate(index) for index in range(self.shape[1])],
            *([serialize_key(variant) for variant in axis] for axis in self.step_variants),
        ]

        def iter_keys(key: bytes, depth: int) -> Iterator[bytes]:
            if depth == len(axes):
                yield key[:8]
                return
            for part in axes[depth]:
                yield from iter_keys(derive_key(key, part), depth + 1)

        return np.frombuffer(b"".join(iter_keys(root_key, 0)), dtype="<i8") & (2**63 - 1)


@dataclass(frozen=True, eq=False)
class ExperimentPlan:
    """The plan of one experiment. `missing` maps each unavailable dataset to the reason."""

    experiment: Experiment
    grid_points: list[GridPointPlan]
    method_keys: list[str]
    checksums: dict[str, str] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)

    @cached_property
    def keys(self) -> list[Indices]:
        """The trial keys of each grid point, cached here so that they are not sent to workers."""
        return [point.compute_keys() for point in self.grid_points]

    @property
    def coverage(self) -> str:
        """A summary such as `22 of 42 datasets`; empty if no dataset is missing."""
        available_count = len(self.checksums)
        return (
            f"{available_count} of {available_count + len(self.missing)} datasets"
            if self.missing
            else ""
        )


def get_null_role(role: str) -> str:
    """Return the role of a trial in a null replicate. A reference trial there is not `null`."""
    return f"null_{role}" if role else "null"


def make_plan(config: Config, allow_missing: bool = False) -> list[ExperimentPlan]:
    """Fetch the datasets and enumerate the trials of each experiment."""
    plans = [
        _plan_experiment(experiment, config.seed, allow_missing)
        for experiment in config.experiments
    ]
    if (
        trial_count := sum(point.size for plan in plans for point in plan.grid_points)
    ) > MAX_TRIALS:
        raise InputError(
            f"a run may have at most {MAX_TRIALS:,} trials; got {trial_count:,}. Reduce "
            f"`replicates` or `grid`."
        )
    return plans


def _plan_experiment(experiment: Experiment, seed: int, allow_missing: bool) -> ExperimentPlan:
    plan = ExperimentPlan(
        experiment, [], [compute_method_key(method) for method in experiment.methods]
    )
    datasets_by_source: dict[bytes, tuple[list[Tags], list[str]]] = {}
    for point in experiment.grid_points:
        try:
            if (source_key := serialize_key(point.source.options)) not in datasets_by_source:
                datasets_by_source[source_key] = _fetch_datasets(point.source, plan)
            variants = [_list_variants(step) for step in point.steps]
        except InputError as error:
            raise type(error)(f"{experiment.location}: {error}") from None
        plan.grid_points.append(
            GridPointPlan(experiment, point, seed, *datasets_by_source[source_key], variants)
        )
    if plan.missing and not (allow_missing and any(point.size for point in plan.grid_points)):
        raise UnavailableError(_format_missing_datasets(plan))
    first_point = next(point for point in plan.grid_points if point.size)
    tags = {
        tag
        for axis in [first_point.datasets, *first_point.step_variants]
        for variant in axis
        for tag in variant
    }
    if unknown_tags := set(experiment.by) - tags - {"replicate"}:
        tag = min(unknown_tags)
        hint = format_suggestion(tag, [*tags, "replicate"])
        raise InputError(f"{experiment.location}: `by` names {tag!r}, which no trial has. {hint}")
    return plan


def _list_variants(stage: ConfiguredPlugin) -> list[Tags]:
    if "variants" not in stage.plugin.hooks:
        return [{}]
    variants = list(stage.call({}, "variants"))
    if not variants:
        raise InputError(f"{stage.name} makes no trials with these options.")
    return variants


def _fetch_datasets(source: ConfiguredPlugin, plan: ExperimentPlan) -> tuple[list[Tags], list[str]]:
    variants = _list_variants(source)
    if "fetch" not in source.plugin.hooks:
        return variants, [""] * len(variants)
    datasets, checksums = [], []
    for variant in variants:
        name = "/".join(map(str, variant.values())) or source.name
        try:
            checksums.append(str(source.call({"variant": variant}, "fetch")))
        except UnavailableError as error:
            plan.missing[name] = str(error)
            plan.checksums.pop(name, None)
        else:
            datasets.append(variant)
            if name not in plan.missing:
                plan.checksums[name] = checksums[-1]
    return datasets, checksums


def _format_missing_datasets(plan: ExperimentPlan) -> str:
    dataset_count = len(plan.missing) + len(plan.checksums)
    hint = " Pass --allow-missing to run on the others." if plan.checksums else ""
    return (
        f"{plan.experiment.location}: {len(plan.missing)} of {dataset_count} datasets are "
        f"unavailable: "
        f"{format_examples(plan.missing, 100)}.\nThe first: {next(iter(plan.missing.values()))}\n"
        f"Nothing was run.{hint}"
    )
