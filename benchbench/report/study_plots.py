"""Plots of one study: a dot plot of the top sets, a barcode plot and heat maps."""

from collections.abc import Collection, Mapping, Sequence
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from benchbench.model.errors import InputError, format_examples
from benchbench.model.results import DEFAULT_ALPHA, MIN_P_VALUE
from benchbench.report.plot_elements import (
    NotebookFigure,
    draw_heat_map,
    estimate_text_width,
    truncate_label,
)
from benchbench.report.rendering import finalize_layout, use_style
from benchbench.report.style import BLACK, DASHES, GREY

_UP, _DOWN, _OTHER = "#b2182b", "#2166ac", "#b5b5b5"
_WIDTH = 4.4
_MAX_GROUPS, _MAX_LABELLED_SAMPLES, _MAX_CLUSTERED_ROWS = 12, 24, 2000


@use_style()
def draw_dot_plot(rows: pd.DataFrame, similar_counts: Sequence[int]) -> Figure:
    """Plot the FDR of `rows` of an `enrich` table; each represents `similar_counts` other sets."""
    labels = [
        fill(f"{name}{f' (+{count})' if count else ''}", 44, max_lines=2, placeholder="…")
        for name, count in zip(rows["set"], similar_counts, strict=True)
    ]
    lines = [line for label in labels for line in label.splitlines()]
    height = 1.2 + len(rows) * (0.27 if len(lines) > len(labels) else 0.2)
    width = max(2.9 + 1.1 * estimate_text_width(lines), 5.2)  # minimum width of the legend
    figure = NotebookFigure((width, height), layout="constrained")
    axes = figure.add_subplot()
    positions = np.arange(len(rows))
    neg_log10_fdr = -np.log10(rows["fdr"].clip(lower=MIN_P_VALUE).to_numpy())
    counts = (rows["genes"].map(len) if "genes" in rows else rows["size"]).to_numpy()
    max_count = int(counts.max(initial=1))
    legend_handles = []
    for direction, colour, marker in [("up", _UP, "o"), ("down", _DOWN, "s"), ("", GREY, "o")]:
        if (mask := (rows["direction"] == direction).to_numpy()).any():
            name = direction or "no direction"
            areas = 8 + 90 * counts[mask] / max_count
            axes.scatter(
                neg_log10_fdr[mask], positions[mask], areas, colour, marker=marker, clip_on=False
            )
            legend_handles += [Line2D([], [], color=colour, marker=marker, ls="", label=name)]
    for count in dict.fromkeys([max(max_count // 5, 1), max_count]):
        label = f"{count} {'driving ' if 'genes' in rows else ''}gene{'s' if count > 1 else ''}"
        size = np.sqrt(8 + 90 * count / max_count)
        legend_handles.append(
            Line2D([], [], color=BLACK, marker="o", mfc="none", ms=size, ls="", label=label)
        )
    figure.legend(
        handles=legend_handles,
        loc="outside lower right",
        ncols=len(legend_handles),
        handletextpad=0.2,
    )
    axes.axvline(-np.log10(DEFAULT_ALPHA), color=GREY, linestyle=DASHES[2], linewidth=0.8, zorder=0)
    axes.set(xlim=(0, 1.08 * neg_log10_fdr.max(initial=2)), ylim=(max(len(rows), 1) - 0.4, -0.6))
    axes.set_xlabel(f"FDR (dashed line: {DEFAULT_ALPHA})")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.xaxis.set_major_formatter(lambda power, _: f"{10.0**-power:.0g}")
    axes.set_yticks(positions, labels)
    axes.grid(axis="y")
    finalize_layout(figure)
    return figure


@use_style()
def draw_barcode(
    ranking: pd.Series,
    signs: pd.Series,
    contributing_genes: Collection[str],
    show_running_sum: bool,
    label: str,
) -> Figure:
    """Plot the positions of a set's members in `ranking`.

    `signs` holds the sign of each member's weight. `show_running_sum` adds GSEA's running sum.
    """
    ranking = ranking.sort_values(ascending=False, kind="stable")
    values, gene_signs = ranking.to_numpy(), signs.reindex(ranking.index).to_numpy()
    is_member = ~np.isnan(gene_signs)
    ranks = np.arange(1, values.size + 1)
    figure = NotebookFigure((_WIDTH, 3.1 if show_running_sum else 2.1), layout="constrained")
    heights = [*[2.2] * show_running_sum, 0.7, 1.2]
    *running_sum_axes, member_axes, ranking_axes = figure.subplots(
        len(heights), sharex=True, height_ratios=heights
    )
    for axes in running_sum_axes:
        hits = np.cumsum(abs(values) * is_member)
        score = hits / (hits[-1] or 1) - np.cumsum(~is_member) / max((~is_member).sum(), 1)
        # The running sum advances over tied genes in one step.
        is_last_of_tie = np.r_[values[1:] != values[:-1], True]
        axes.plot(np.r_[0, ranks[is_last_of_tie]], np.r_[0, score[is_last_of_tie]], color="#009e73")
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.set_ylabel("Running score")
    is_contributing = is_member & ranking.index.isin(contributing_genes)
    for mask, colour, name in [
        (is_member & ~is_contributing, _OTHER, "other"),
        (is_contributing, BLACK, "driving"),
    ]:
        member_axes.vlines(
            ranks[mask], 0, gene_signs[mask], colour, linewidth=0.6, label=f"{name} members"
        )
    figure.legend(loc="outside upper right", ncols=2, reverse=True, handlelength=1)
    is_signed = (signs < 0).any()
    member_axes.set_yticks(
        [0.5, -0.5][: 2 * is_signed], ["weight > 0", "weight < 0"][: 2 * is_signed]
    )
    member_axes.spines[:].set_visible(False)
    member_axes.tick_params(length=0)
    # 400 points resolve the curve and keep the file small.
    indices = np.unique(np.linspace(0, values.size - 1, 400).astype(int))
    ranking_axes.fill_between(ranks[indices], values[indices], color=GREY, linewidth=0.6)
    ranking_axes.set(xlim=(-0.01 * values.size, 1.01 * values.size), ylabel=fill(label, 11))
    ranking_axes.set_xlabel("All genes, from the highest statistic to the lowest")
    finalize_layout(figure)
    return figure


@use_style()
def draw_z_score_heat_map(values: pd.DataFrame, groups: pd.Series, row_noun: str) -> Figure:
    """Plot the row z-scores of `values`. Samples keep their order within each of `groups`."""
    is_grouped = groups.nunique() <= min(_MAX_GROUPS, len(groups) - 1) and groups.iloc[0] != ""
    order = np.argsort(pd.factorize(groups)[0], kind="stable")
    values, groups = values.iloc[:, order], groups.iloc[order]
    std = values.std(axis=1).replace(0, np.inf).fillna(np.inf)
    z_scores = values.sub(values.mean(axis=1), axis=0).div(std, axis=0)
    labels = [truncate_label(str(name)) for name in values.index]
    size = max(_WIDTH, 3.4 + 1.1 * estimate_text_width(labels)), 1.3 + 0.125 * max(len(labels), 5)
    figure = NotebookFigure(size, layout="constrained")
    axes = figure.add_subplot()
    colorbar_label = f"z-score within each {row_noun}"
    draw_heat_map(axes, z_scores, list(groups) if is_grouped else [], 2.0, colorbar_label)
    if not is_grouped and len(groups) <= _MAX_LABELLED_SAMPLES:
        names = [group or str(sample) for sample, group in groups.items()]
        axes.set_xticks(range(len(names)), map(truncate_label, names), rotation=90)
    axes.set_xlabel(f"Samples, by {groups.name}" if groups.name else "Samples")
    finalize_layout(figure)
    return figure


def score_heat_map(
    scores: pd.DataFrame, groups: Mapping[str, object] | pd.Series | None = None, top: int = 40
) -> Figure:
    """Plot a heat map of the gene sets whose sample scores vary most.

    Each set is standardised across samples. Sets and samples are ordered by Ward clustering.

    Parameters
    ----------
    scores : pandas.DataFrame of shape (n_sets, n_samples)
        Sample scores, as returned by `score`. Samples without any score, and then sets with a
        missing score, are not drawn.
    groups : mapping or pandas.Series, optional
        The group of each sample, by sample name. The samples of a group are adjacent.
    top : int, default 40
        The number of sets to draw, in decreasing order of standard deviation.

    Returns
    -------
    matplotlib.figure.Figure

    Raises
    ------
    InputError
        If no set has complete scores, `groups` lacks a sample, or `top` is below 1.

    Examples
    --------
    >>> import pandas as pd
    >>> import benchbench as bb
    >>> scores = pd.DataFrame(
    ...     [[0.1, 0.3, 1.2, 1.4], [0.9, 0.8, 0.2, 0.1]], ["hypoxia", "myc"], list("abcd")
    ... )
    >>> groups = {"a": "control", "b": "control", "c": "treated", "d": "treated"}
    >>> figure = bb.score_heat_map(scores, groups)
    >>> figure.axes[0].images[0].get_array().shape
    (2, 4)
    """
    if top < 1:
        raise InputError(f"`top` must be at least 1, got {top}.")
    scores = scores.dropna(axis=1, how="all").dropna()
    if scores.empty:
        raise InputError(
            "`scores` has no set with a score in every sample, so there is nothing to draw."
        )
    top_scores = scores.loc[
        scores.std(axis=1).sort_values(ascending=False, kind="stable").index[:top]
    ]
    z_scores = (
        top_scores.sub(top_scores.mean(axis=1), axis=0)
        .div(top_scores.std(axis=1), axis=0)
        .fillna(0)
    )
    top_scores = top_scores.iloc[_order_by_similarity(z_scores), _order_by_similarity(z_scores.T)]
    labels = pd.Series("" if groups is None else groups, top_scores.columns)
    if labels.isna().any():
        raise InputError(
            f"`groups` has no group for {format_examples(labels.index[labels.isna()])}."
        )
    return draw_z_score_heat_map(top_scores, labels.astype(str), "set")


def _order_by_similarity(rows: pd.DataFrame) -> list[int]:
    """Return the leaf order of Ward clustering.

    Above `_MAX_CLUSTERED_ROWS` the distance matrix needs too much memory, so the rows are sorted
    by their first principal component.
    """
    from scipy.cluster.hierarchy import leaves_list, ward

    if len(rows) > _MAX_CLUSTERED_ROWS:
        values = rows.to_numpy()
        return np.argsort(values @ np.linalg.eigh(values.T @ values)[1][:, -1]).tolist()
    return leaves_list(ward(rows)).tolist() if len(rows) > 2 else list(range(len(rows)))
