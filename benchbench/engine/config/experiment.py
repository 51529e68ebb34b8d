"""The data types of a validated config: experiments, evaluators, figures and run options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from annotated_types import Ge, Gt, Interval, MinLen

from benchbench.inference.method import Method
from benchbench.model.metric import Metric
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE
from benchbench.plugins.plugin import ConfiguredPlugin, EvaluatorTags

CONFIG_FORMAT = 1
MAX_GRID_POINTS = 10_000
MAX_TRIALS = 10_000_000

# Metrics that the framework adds to count missing results.
TRIAL_COUNT_METRICS = (
    "failed_trials",
    "not_applicable_trials",
    "too_few_samples_trials",
    "untested_trials",
)
MISSING_RESULT_METRICS = (*TRIAL_COUNT_METRICS, "untested_sets")
# The suffix of a score's metrics when they are computed under the self-contained null.
SELF_CONTAINED_SUFFIX = "_self_contained"
COST_COLUMNS = ("seconds", "peak_mb")

Formats = Annotated[tuple[Literal["png", "svg", "pdf"], ...], MinLen(1)]


@dataclass(frozen=True, eq=False)
class GridPoint:
    """One combination of grid settings, with the source and protocol steps configured for it."""

    settings: Mapping[str, Any]
    source: ConfiguredPlugin
    steps: tuple[ConfiguredPlugin, ...]


@dataclass(frozen=True, eq=False)
class Evaluator:
    """A configured evaluator. `label` distinguishes its uses, and appears in its metric names."""

    configured: ConfiguredPlugin
    label: str

    @property
    def tags(self) -> EvaluatorTags:
        return self.configured.plugin.evaluator_tags

    def get_metric_name(self, metric: str) -> str:
        if self.label == self.configured.name:
            return metric
        return self.label if metric == self.configured.name else f"{metric}_{self.label}"

    @property
    def metrics(self) -> dict[str, Metric]:
        """The declared metrics, by their names in the tables. The primary metric is first."""
        return {self.get_metric_name(metric.name): metric for metric in self.tags.gives}


@dataclass(frozen=True, eq=False)
class FigureEntry:
    """A configured figure. `name` is its file stem, and `where` filters rows by column value."""

    configured: ConfiguredPlugin
    name: str
    title: str = ""
    where: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Outputs:
    """The outputs computed from stored results. `evaluators` is keyed by experiment name."""

    evaluators: Mapping[str, tuple[Evaluator, ...]]
    figures: tuple[FigureEntry, ...]
    formats: Formats


@dataclass(frozen=True, eq=False)
class Experiment:
    """Methods and evaluators applied to one source. `location` is the source's file and line."""

    name: str
    grid_points: tuple[GridPoint, ...]
    methods: tuple[Method, ...]
    evaluators: tuple[Evaluator, ...]
    location: str
    replicates: Annotated[int, Interval(ge=1, le=MAX_TRIALS)] = 1
    null_replicates: Annotated[int, Interval(ge=0, le=MAX_TRIALS)] = 0
    min_size: Annotated[int, Ge(1)] = DEFAULT_MIN_SIZE
    max_size: Annotated[int, Ge(1)] = DEFAULT_MAX_SIZE
    keep_order: bool = False
    by: tuple[str, ...] = ()
    skip_inapplicable: bool = False

    @property
    def cost_columns(self) -> list[str]:
        """The cost columns that an evaluator requires. No other cost is measured."""
        return [
            name
            for name in COST_COLUMNS
            if any(name in evaluator.tags.needs for evaluator in self.evaluators)
        ]


@dataclass(frozen=True)
class Cluster:
    """Options of the batch jobs, which each run a Dask worker. `memory` is in GB per job."""

    kind: Literal["slurm", "pbs", "sge"]
    interface: str
    jobs: Annotated[int, Interval(ge=1, le=10_000)]
    cores: Annotated[int, Ge(1)]
    memory: Annotated[float, Gt(0)]
    walltime: str = "01:00:00"
    queue: str | None = None
    account: str | None = None
    worker_interface: str | None = None
    python: str | None = None
    prologue: tuple[str, ...] = ()
    directives: tuple[str, ...] = ()
    keys_folder: Path = Path()


@dataclass(frozen=True, eq=False)
class Config:
    """A validated config.

    resolved: the config with every default filled in, as stored in the run directory.
    time_limit: the timeout, in seconds, for one method on one trial.
    memory_limit: gigabytes per worker; by default, an equal fraction of the free memory.
    check: whether to run `check` on every method. One that fails cannot lead a leaderboard.
    scheduler, cluster: where the backend `dask` runs; with neither, on this machine.
    """

    experiments: tuple[Experiment, ...]
    figures: tuple[FigureEntry, ...]
    resolved: dict[str, Any]
    name: str
    description: str = ""
    seed: Annotated[int, Ge(0)] = 0
    formats: Formats = ("png", "svg")
    time_limit: Annotated[float, Gt(0)] = 1800.0
    memory_limit: Annotated[float, Gt(0)] | None = None
    check: bool = False
    backend: Literal["joblib", "dask"] = "joblib"
    scheduler: str | None = None
    cluster: Cluster | None = None

    @property
    def outputs(self) -> Outputs:
        evaluators = {experiment.name: experiment.evaluators for experiment in self.experiments}
        return Outputs(evaluators, self.figures, self.formats)
