"""A step that removes the identity of genes."""

from dataclasses import replace

from benchbench import register
from benchbench.model.arrays import as_ids, replace_unchecked
from benchbench.model.dataset import Dataset
from benchbench.model.trial import Trial


@register.protocol()
def anonymise_genes(trial: Trial) -> Trial:
    """Prefix every gene id, so that a method cannot look it up in a reference.

    The values and the sets are unchanged.
    """
    parts = {name: _prefix_ids(part) for name, part in trial.parts.items()}
    return replace(trial, data=_prefix_ids(trial.data), parts=parts)


def _prefix_ids(data: Dataset) -> Dataset:
    return replace_unchecked(data, genes=as_ids(f"anonymous_{gene}" for gene in data.genes))
