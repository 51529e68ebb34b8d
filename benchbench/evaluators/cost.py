"""Runtime and peak memory of a method."""

import pandas as pd

from benchbench import register
from benchbench.evaluators.by_trial import TrialRows
from benchbench.model.metric import Metric


@register.evaluator(needs=["seconds"], gives=[Metric("runtime", "runtime (s)", "lower", log=True)])
def runtime(results: pd.DataFrame) -> pd.Series:
    """Measure the runtime of a method on one trial, in seconds."""
    trials = TrialRows(results)
    return trials.to_series(trials.get_constant("seconds"))


@register.evaluator(
    needs=["peak_mb"], gives=[Metric("peak_memory", "peak memory (MB)", "lower", log=True)]
)
def peak_memory(results: pd.DataFrame) -> pd.Series:
    """Measure the peak memory of a method during one trial, in megabytes."""
    trials = TrialRows(results)
    return trials.to_series(trials.get_constant("peak_mb"))
