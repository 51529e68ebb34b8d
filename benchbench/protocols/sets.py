"""Steps that filter, replace or describe the gene sets."""

from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Annotated, Literal

import numpy as np
from annotated_types import Gt, Le, Lt

from benchbench import register
from benchbench.genewise.simulated_effects import draw_rows
from benchbench.model.arrays import Ids, Indices, Mask, Vector, make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError, format_examples
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import Tags, Trial
from benchbench.protocols.genes import mask_top_fraction
from benchbench.protocols.group_effect import compute_log_values, fit_moderated_effect
from benchbench.protocols.variants import Count, check_distinct_values, enumerate_variants

_TOP_GENE_FRACTION = 0.25


def _list_random_sets(
    sizes: tuple[Count, ...] = (5, 10, 25, 50, 100, 250, 500), times: Count = 100
) -> list[Tags]:
    return [
        tags for size in sizes for tags in enumerate_variants("random_sets", times, set_size=size)
    ]


def _check_sizes(sizes: tuple[Count, ...]) -> None:
    check_distinct_values("sizes", sizes)


@register.protocol(variants=_list_random_sets, settings=["set_size"], check=_check_sizes)
def random_sets(
    trial: Trial,
    variant: Tags,
    rng: np.random.Generator,
    sets: Count = 100,
    genes: Literal["all", "long", "expressed"] = "all",
) -> Trial:
    """Replace the sets by random ones, and keep the observed labels.

    A random set is null for a competitive test. It is not for a self-contained one, if any of its
    genes changed.

    sizes: the set sizes; a trial has sets of one size.
    times: the number of trials for each size.
    sets: the number of sets in a trial.
    genes: draw from `all` genes, or from the quarter that is most `long` or highly `expressed`.
        Such sets are null only if the true changes are known, as after `shuffle`.
    """
    size, gene_count = variant["set_size"], trial.data.n_genes
    candidates = np.arange(gene_count) if genes == "all" else _select_top_genes(trial, genes)
    if size >= candidates.size:
        raise InputError(
            f"random_sets: `sizes` contains {size:,}, but there are only {candidates.size:,} genes "
            f"with `genes: {genes}`."
        )
    rows = [candidates[draw_rows(rng, 0, candidates.size, size)] for _ in range(sets)]
    new_sets = GeneSets.from_rows(make_numbered_ids("random", sets), rows, gene_count)
    # `changed` is known only if the gene effects are known.
    return replace(
        trial, sets=new_sets, truth={"enriched": np.zeros(sets), "changed": np.full(sets, np.nan)}
    )


def _select_top_genes(trial: Trial, genes: Literal["long", "expressed"]) -> Indices:
    """Return the top quarter of the unchanged genes, of those that rise and of those that fall.

    An effect shifts a gene's mean, so the top quarter of all genes would not be null.
    """
    data = trial.data
    if trial.effects is None:
        raise InputError(
            f"random_sets: `genes: {genes}` requires data whose true changes are known, because "
            f"such genes may truly change more than others. Use a generator, or put `shuffle` "
            f"first."
        )
    if genes == "expressed":
        if not data.kind.has_samples:
            raise InputError(
                f"random_sets: `genes: expressed` requires a matrix; got {data.kind.description}."
            )
        scores = compute_log_values(data).mean(axis=1)
    elif data.lengths is None or np.isnan(data.lengths).all():
        raise InputError(
            "random_sets: `genes: long` requires gene lengths, but the data has none. Set the "
            "source's `lengths` or, for human Entrez ids, put `add_gene_lengths` before this step."
        )
    else:
        scores = data.lengths
    signs = np.sign(trial.effects)
    masks = [
        mask_top_fraction(scores, (signs == sign) & ~np.isnan(scores), _TOP_GENE_FRACTION)
        for sign in (-1, 0, 1)
    ]
    return np.flatnonzero(np.any(masks, axis=0))


def _list_scrambles(times: Count = 30) -> list[Tags]:
    return enumerate_variants("scramble", times)


@register.protocol(variants=_list_scrambles)
def scramble_sets(trial: Trial, rng: np.random.Generator) -> Trial:
    """Replace each set member by a random gene of similar mean expression.

    The labels are unchanged, and the sets keep their sizes, overlaps and signs. They are null for a
    competitive test, unless it is biased towards highly expressed genes.

    times: the number of trials.
    """
    data, sets = trial.data, trial.sets
    values = np.log2(data.values + 0.5) if data.scale == "counts" else data.values
    mean_expression = values.mean(axis=1) * data.kind.has_samples
    # Jitter by one log2 unit: an effect also shifts a gene's mean, and must not be matched on.
    source_order, target_order = np.argsort(
        mean_expression + rng.standard_normal((2, data.n_genes))
    )
    rows = target_order[np.argsort(source_order)][sets.members]
    new_sets = GeneSets.from_pairs(sets.names, sets.set_indices, rows, data.n_genes, sets.weights)
    return replace(trial, sets=new_sets, truth={"enriched": np.zeros(len(sets))})


@register.protocol()
def filter_sets(
    trial: Trial,
    names: tuple[str, ...] = (),
    min_size: Count | None = None,
    max_size: Count | None = None,
) -> Trial:
    """Filter the sets. All genes are kept, so a competitive test has the same background.

    names: keep the sets that match one of these patterns, with the wildcards `*` and `?`.
    min_size: keep sets with at least this many measured genes.
    max_size: keep sets with at most this many.
    """
    if names:
        matches = [_match_set_names(trial.sets.names, name) for name in names]
        trial = trial.take_sets(np.logical_or.reduce(matches))
    sizes = trial.sets.sizes
    trial = trial.take_sets(
        trial.sets.is_size_between(min_size or 0, max_size or trial.data.n_genes)
    )
    if not len(trial.sets):
        raise InputError(
            f"filter_sets: no set is within `min_size` ({min_size}) and `max_size` "
            f"({max_size}). Set sizes: "
            f"{format_examples(sizes)}."
        )
    return trial


def _match_set_names(names: Ids, query: str) -> Mask:
    # Brackets occur in set names, so they are matched literally.
    pattern = query.replace("[", "[[]")
    matches = np.array([fnmatchcase(name, pattern) for name in names], dtype=bool)
    if not matches.any():
        raise InputError(
            f"filter_sets: `names` contains {query!r}, which matches no set. Example set names: "
            f"{format_examples(names, 3)}"
        )
    return matches


@register.protocol()
def describe_sets(
    trial: Trial,
    alpha: Annotated[float, Gt(0), Lt(1)] = 0.05,
    voom_span: Annotated[float, Gt(0), Le(1)] | None = None,
) -> Trial:
    """Record each set's `de_share` and, where genes have lengths, its `mean_length`.

    A gene counts as DE if its moderated t, with voom for counts, has a nominal p below alpha.

    alpha: the threshold for a gene's p-value.
    voom_span: the lowess span of voom's trend. By default it depends on the number of genes.
    """
    sets, lengths = trial.sets, trial.data.lengths
    is_de = _compute_gene_p_values(trial.data, voom_span) < alpha
    truth = {**trial.truth, "de_share": sets.mean(is_de.astype(np.float64))}
    if lengths is not None:
        known_length_counts = sets.sum(np.isfinite(lengths).astype(np.float64))
        truth["mean_length"] = sets.sum(np.nan_to_num(lengths)) / np.where(
            known_length_counts, known_length_counts, np.nan
        )
    return replace(trial, truth=truth)


def _compute_gene_p_values(data: Dataset, voom_span: float | None) -> Vector:
    is_fitted, fit = fit_moderated_effect(data, voom_span)
    p_values = np.ones(data.n_genes)
    p_values[is_fitted] = fit.p_value
    return p_values
