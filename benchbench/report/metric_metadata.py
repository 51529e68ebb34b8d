"""Look up the metadata that a run's evaluators declare for a metric."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from itertools import chain

from benchbench.engine.config.experiment import SELF_CONTAINED_SUFFIX, Outputs
from benchbench.engine.plan.experiment_index import MethodRecord
from benchbench.model.metric import Metric
from benchbench.plugins.description import describe_built_ins

METHOD_KINDS = ("competitive", "self-contained", "sample scores", "controls")

# Set for the duration of drawing, like matplotlib's rcParams, so any figure plugin can read it.
_RUN_METRICS: ContextVar[Mapping[str, Metric]] = ContextVar("metrics")


def collect_declared_metrics(outputs: Outputs) -> dict[str, Metric]:
    """Return the declared metrics, keyed by both their labelled and their declared names."""
    metrics: dict[str, Metric] = {}
    for evaluator in chain.from_iterable(outputs.evaluators.values()):
        for name, metric in evaluator.metrics.items():
            if metric.is_described:
                metrics |= {name: replace(metric, name=name, title=""), metric.name: metric}
    return metrics


@contextmanager
def use_metric_metadata(metrics: Mapping[str, Metric]) -> Iterator[None]:
    """Make `metrics` visible to `get_metric_metadata` within the context."""
    token = _RUN_METRICS.set(metrics)
    try:
        yield
    finally:
        _RUN_METRICS.reset(token)


def get_metric_metadata(metric: str) -> Metric:
    """Return the run's declaration of `metric`, else the built-in one, else a default."""
    if (base_name := metric.removesuffix(SELF_CONTAINED_SUFFIX)) != metric:
        metadata = get_metric_metadata(base_name)
        return replace(metadata, title=f"{metadata.title} (self-contained null)")
    return (
        _RUN_METRICS.get({}).get(metric) or _load_built_in_metrics().get(metric) or Metric(metric)
    )


@cache
def _load_built_in_metrics() -> dict[str, Metric]:
    return {
        fields["name"]: Metric(**fields)
        for evaluator in describe_built_ins("evaluator")
        for fields in evaluator["declares"]["gives"]
    }


def get_method_kind(method: MethodRecord) -> str:
    """Return the element of `METHOD_KINDS` that describes `method`."""
    if method.control:
        return "controls"
    return "sample scores" if method.null == "both" else method.null
