"""The dimensions of each trial's data."""

import pandas as pd

from benchbench import register
from benchbench.evaluators.by_trial import TrialRows

_SIZE_COLUMNS = ["n_samples", "n_cases", "n_genes", "n_sets", "median_set_size"]


@register.evaluator(
    needs=_SIZE_COLUMNS, gives=["samples", "cases", "controls", "genes", "sets", "median_set_size"]
)
def data_size(results: pd.DataFrame) -> pd.DataFrame:
    """Report a trial's `samples`, `cases`, `controls`, `genes`, `sets` and `median_set_size`.

    It reads the protocol step `describe_data`, and is the same for every method.
    """
    trials = TrialRows(results)
    sizes = {
        name.removeprefix("n_"): trials.get_constant(name).astype(float) for name in _SIZE_COLUMNS
    }
    return trials.to_frame(**sizes, controls=sizes["samples"] - sizes["cases"])
