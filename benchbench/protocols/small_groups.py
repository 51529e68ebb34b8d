"""Draw a fixed number of samples from each of two groups, respecting the blocks."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench.model.arrays import Mask
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError
from benchbench.protocols.sampling_units import find_sampling_units
from benchbench.protocols.variants import check_distinct_values

GroupSize = Annotated[int, Ge(2)]
GroupSizes = GroupSize | tuple[GroupSize, ...]


def check_group_sizes(per_group: GroupSizes) -> None:
    check_distinct_values("per_group", np.atleast_1d(per_group).tolist())


def draw_small_groups(
    data: Dataset, per_group: int, step_name: str, rng: np.random.Generator
) -> Mask:
    """Return a mask of `per_group` cases and controls, or of all samples of a smaller group.

    Blocks that contain both groups are drawn first. Matched blocks stay whole, even if that
    exceeds `per_group`. Batches contribute one sample in turn, in the same order for both groups.
    """
    design = data.design
    if design is None or not design.has_groups:
        raise InputError(
            f"{step_name}: `per_group` needs case and control groups, and this data has none."
        )
    blocks = np.zeros(design.n_samples, np.int64) if design.blocks is None else design.blocks
    group_masks = (design.case, ~design.case)
    block_counts = np.array([np.bincount(blocks, mask) for mask in group_masks])
    is_incomplete = (block_counts == 0).any(axis=0)
    priorities = rng.random(design.n_blocks) + is_incomplete
    if find_sampling_units(data).matched:
        order = np.argsort(priorities)
        previous_counts = block_counts[:, order].cumsum(axis=1) - block_counts[:, order]
        is_needed = (previous_counts < per_group) & (block_counts[:, order] > 0)
        return np.isin(blocks, order[is_needed.any(axis=0)])
    keep_mask = np.zeros(design.n_samples, dtype=bool)
    for mask in group_masks:
        samples = rng.permutation(np.flatnonzero(mask))
        sample_blocks = blocks[samples]
        ranks_in_block = np.tril(sample_blocks[:, None] == sample_blocks).sum(axis=1)
        keys = (priorities[sample_blocks], ranks_in_block, is_incomplete[sample_blocks])
        keep_mask[samples[np.lexsort(keys)[:per_group]]] = True
    return keep_mask
