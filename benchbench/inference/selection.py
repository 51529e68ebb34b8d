"""Select the gene sets to test by size, and record the gene universe."""

import numpy as np

from benchbench.model.arrays import Mask
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import Trial


def select_sets_by_size(sets: GeneSets, min_size: int, max_size: int, audit: Audit | None) -> Mask:
    """Return which sets have `min_size` to `max_size` measured genes. Raise if none does."""
    keep_mask = sets.is_size_between(min_size, max_size)
    sizes = sets.sizes
    if not keep_mask.any():
        size_range = f"from {sizes.min()} to {sizes.max()}" if len(sets) else "none"
        raise InputError(
            f"no set has {min_size} to {max_size} measured genes: the {len(sets):,} sets have "
            f"{size_range}. Change min_size or max_size."
        )
    if audit is not None:
        masks_by_reason = {
            "no measured gene": sizes == 0,
            f"under {min_size} measured genes": (sizes > 0) & (sizes < min_size),
            f"over {max_size} measured genes": sizes > max_size,
        }
        for reason, mask in masks_by_reason.items():
            audit.record_dropped("sets", sets.names[mask], reason)
    return keep_mask


def record_universe(trial: Trial, audit: Audit, keep_unexpressed: bool) -> None:
    """Record the genes of the universe, and those that methods on log values will drop."""
    data = trial.data
    in_universe = np.ones(trial.data.n_genes, dtype=bool)
    if data.universe == "annotated":
        in_universe = trial.sets.frequencies > 0
        reason = "in no tested set, and the universe is `annotated`"
        audit.record_dropped("genes", data.genes[~in_universe], reason)
    audit.add_note("genes", f"{in_universe.sum():,} in the universe")
    if data.scale == "counts" and not (keep_unexpressed or data.cells):
        unexpressed_genes = data.genes[in_universe & ~data.values.any(axis=1)]
        if gene_count := unexpressed_genes.size:
            reason = "have no read, and are left out by the methods that take logs"
            audit.add_note("genes", f"{gene_count:,} of these {reason}", unexpressed_genes)
