"""Steps that filter genes."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.genewise.normalise import compute_column_totals
from benchbench.io.study.read_depth import find_expressed_genes
from benchbench.model.arrays import Mask, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.group_effect import compute_log_values, fit_group_effect
from benchbench.protocols.variants import Fraction, enumerate_variants

Cpm = Annotated[float, Ge(0)]


@register.protocol()
def filter_genes(
    trial: Trial,
    enough_reads: bool = False,
    mean_cpm: Cpm | None = None,
    cpm: Cpm | None = None,
    in_share: Fraction = 0.5,
    lengths_known: bool = False,
    annotated: bool = False,
    top_mean: Fraction | None = None,
    top_iqr: Fraction | None = None,
) -> Trial:
    """Keep the genes that pass all enabled filters, in the order below. None uses the labels.

    enough_reads: the default filter of `enrich`, which keeps the genes with about 10 reads in as
        many samples as the smaller group has. It does not apply to log values.
    mean_cpm: for counts, keep genes whose mean counts per million are above this.
    cpm: for counts, keep genes above this many counts per million in `in_share` of the samples.
    in_share: the minimum fraction of samples for `cpm`.
    lengths_known: keep genes with a length.
    annotated: keep genes that are in some set; put `filter_sets` first to select the sets.
    top_mean: keep this fraction of the remaining genes, by highest mean log value.
    top_iqr: keep this fraction of the remaining genes, by largest interquartile range.
    """
    data = trial.data
    keep_mask = np.ones(data.n_genes, dtype=bool)

    def apply_filter(option: str, pass_mask: Mask) -> None:
        previous_count = np.count_nonzero(keep_mask)
        keep_mask[~pass_mask] = False
        if not keep_mask.any():
            raise InputError(f"filter_genes: `{option}` removes all {previous_count:,} genes.")

    if enough_reads and data.scale == "counts":
        apply_filter("enough_reads", find_expressed_genes(data)[0])
    if mean_cpm is not None:
        apply_filter("mean_cpm", _compute_cpm(data, "mean_cpm").mean(axis=1) > mean_cpm)
    if cpm is not None:
        apply_filter("cpm", (_compute_cpm(data, "cpm") > cpm).mean(axis=1) >= in_share)
    if lengths_known:
        if data.lengths is None:
            raise InputError(
                "filter_genes: `lengths_known` is set, but the data has no gene lengths."
            )
        apply_filter("lengths_known", np.isfinite(data.lengths))
    if annotated:
        apply_filter("annotated", trial.sets.frequencies > 0)
    if top_mean is not None:
        apply_filter(
            "top_mean",
            mask_top_fraction(compute_log_values(data).mean(axis=1), keep_mask, top_mean),
        )
    if top_iqr is not None:
        lower, upper = np.quantile(compute_log_values(data), [0.25, 0.75], axis=1)
        apply_filter("top_iqr", mask_top_fraction(upper - lower, keep_mask, top_iqr))
    return trial if keep_mask.all() else trial.take_genes(keep_mask)


def _compute_cpm(data: Dataset, option: str) -> Matrix:
    if data.scale != "counts":
        raise InputError(
            f"filter_genes: `{option}` requires counts, but the data has {data.scale} values. "
            f"Use `top_mean`."
        )
    return data.values * 1e6 / compute_column_totals(data.values)


def mask_top_fraction(scores: Vector, candidate_mask: Mask, fraction: float) -> Mask:
    rows = np.flatnonzero(candidate_mask)
    top_indices = np.argsort(-scores[rows], kind="stable")[: round(fraction * rows.size)]
    top_mask = np.zeros_like(candidate_mask)
    top_mask[rows[top_indices]] = True
    return top_mask


def _list_terciles() -> list[Tags]:
    return enumerate_variants("tercile", 3)


@register.protocol(variants=_list_terciles, settings=["tercile"])
def terciles(trial: Trial, variant: Tags) -> Trial:
    """Split the genes into thirds by absolute log fold change; tercile 1 has the smallest changes.

    The split uses the labels, so error rates measured after it are invalid.
    """
    if trial.data.n_genes < 3:
        raise InputError(f"terciles requires at least 3 genes; got {trial.data.n_genes}.")
    order = np.argsort(np.abs(fit_group_effect(trial.data).coefficient), kind="stable")
    return trial.take_genes(np.sort(np.array_split(order, 3)[variant["tercile"] - 1]))
