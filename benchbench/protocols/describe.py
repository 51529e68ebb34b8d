"""The step `describe_data`, which records the dimensions of a trial."""

from dataclasses import replace

import numpy as np

from benchbench import register
from benchbench.model.trial import Trial


@register.protocol()
def describe_data(trial: Trial) -> Trial:
    """Record the numbers of samples, genes and sets at this point, for the evaluator `data_size`.

    The run's `min_size` and `max_size` apply after the last step: to count only the sets that are
    tested, put `filter_sets` before this one.
    """
    data, sizes = trial.data, trial.sets.sizes
    case_count = data.design.n_cases if data.design and data.design.has_groups else np.nan
    dimensions = {
        "n_samples": data.n_samples,
        "n_cases": case_count,
        "n_genes": data.n_genes,
        "n_sets": sizes.size,
        "median_set_size": np.median(sizes) if sizes.size else np.nan,
    }
    return replace(
        trial, about={**trial.about, **{name: str(value) for name, value in dimensions.items()}}
    )
