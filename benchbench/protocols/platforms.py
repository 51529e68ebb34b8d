"""The step `matched_platforms`, which aligns the samples of several platforms."""

from dataclasses import replace

import numpy as np

from benchbench import register
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError, format_examples
from benchbench.model.trial import Trial

# A correlation over fewer samples is always 1 or -1.
_MIN_SHARED_SAMPLES = 3


@register.protocol()
def matched_platforms(trial: Trial) -> Trial:
    """Keep the samples that every platform measured, matched by name and in one order.

    The platforms are the dataset and its parts. After `subsample`, it restricts the other platforms
    to the subsample.
    """
    if not trial.parts:
        raise InputError(
            "matched_platforms needs a source with a second platform, such as pickrell_huang."
        )
    names = trial.data.samples.tolist()
    for platform, part in trial.parts.items():
        part_samples = set(part.samples)
        shared_names = [name for name in names if name in part_samples]
        if len(shared_names) < _MIN_SHARED_SAMPLES:
            raise InputError(
                f"matched_platforms: the part {platform!r} shares {len(shared_names)} samples "
                f"with the dataset; at least {_MIN_SHARED_SAMPLES} are required. Sample names in "
                f"the part: {format_examples(part.samples, 3)}; in the dataset: "
                f"{format_examples(names, 3)}"
            )
        names = shared_names
    parts = {
        platform: _select_samples_by_name(part, names) for platform, part in trial.parts.items()
    }
    return replace(trial, data=_select_samples_by_name(trial.data, names), parts=parts)


def _select_samples_by_name(data: Dataset, names: list[str]) -> Dataset:
    columns = {name: column for column, name in enumerate(data.samples)}
    return data.take_samples(np.array([columns[name] for name in names]))
