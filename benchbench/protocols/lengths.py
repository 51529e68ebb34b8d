"""The step `add_gene_lengths`, which looks up the lengths of human genes."""

from dataclasses import replace

import numpy as np

from benchbench import register
from benchbench.catalogues.gene_tables import load_gene_lengths
from benchbench.model.errors import InputError, format_examples
from benchbench.model.trial import Trial


@register.protocol()
def add_gene_lengths(trial: Trial) -> Trial:
    """Look up the lengths of human Entrez ids, unless the data already has lengths.

    The table is downloaded on first use. Methods that transform counts to RPKM then use it too.
    """
    data = trial.data
    if data.lengths is not None:
        return trial
    lengths = load_gene_lengths().reindex(data.genes).to_numpy()
    if np.isnan(lengths).all():
        raise InputError(
            f"add_gene_lengths requires human Entrez ids, but the genes are "
            f"{format_examples(data.genes, 3)}. Set the source's `lengths` instead."
        )
    return replace(trial, data=replace(data, lengths=lengths))
