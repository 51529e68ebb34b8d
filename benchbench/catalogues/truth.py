"""Build the ground truth of a catalogue dataset: target sets and relevance scores."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from benchbench.catalogues import local_files
from benchbench.catalogues.compendia import Compendium, DatasetEntry
from benchbench.catalogues.named_collections import NamedCollection
from benchbench.catalogues.schema import format_closest_name
from benchbench.model.arrays import Ids, Vector
from benchbench.model.errors import format_examples
from benchbench.model.gene_sets import SetCollection


def build_truth_columns(
    compendium: Compendium,
    entry: DatasetEntry,
    collections: Sequence[NamedCollection],
    sets: SetCollection,
    names: Ids,
) -> dict[str, Vector]:
    """Return the truth columns that any dataset of `compendium` defines for these sets.

    They are `target`, `target_direction`, `related` and `relevance`. A column is NaN if `entry`
    does not define it, except that `related` is 0. All trials of a run therefore have the same
    columns, and a run without ground truth can be rejected before it starts.
    """
    set_indices = _index_set_names(names)
    entries = compendium.entries.values()
    has_malacards = any(collection.malacards for collection in collections)
    columns = {}
    if any(
        target in set_indices
        for other_entry in entries
        for target in _get_target_names(other_entry, sets)
    ):
        columns["target"] = _build_score_column(
            dict.fromkeys(_get_target_names(entry, sets), 1.0), set_indices, names.size
        )
        if any(other_entry.direction for other_entry in entries):
            sign = {"up": 1.0, "down": -1.0, None: np.nan}[entry.direction]
            columns["target_direction"] = sign * columns["target"] + 0.0  # -0.0 becomes 0.0
        if any(other_entry.related for other_entry in entries):
            columns["related"] = np.nan_to_num(
                _build_score_column(dict.fromkeys(entry.related, 1.0), set_indices, names.size)
            )
    if any(
        other_entry.has_custom_relevance or (other_entry.malacards and has_malacards)
        for other_entry in entries
    ):
        columns["relevance"] = _build_score_column(
            _load_relevance(entry, collections), set_indices, names.size
        )
    return columns


def check_truth(entry: DatasetEntry, names: Ids) -> None:
    """Raise InputError if the targets or relevance scores refer to sets that are not in `names`."""
    set_indices = _index_set_names(names)
    references: list[tuple[str, str | int, str]] = [
        *(("target", index, name) for index, name in enumerate(entry.target)),
        *(("relevance", name, name) for name in entry.relevance),
    ]
    for key, subkey, name in references:
        if name not in set_indices:
            hint = (
                format_closest_name(name, set_indices)
                or f" Example set names: {format_examples(names, 3)}."
            )
            raise entry.document.make_error([key, subkey], f"there is no set named {name!r}.{hint}")
    if entry.relevance_file and not set_indices.keys() & (scores := _load_relevance(entry, [])):
        raise entry.document.make_error(
            ["relevance_file"],
            f"none of the scored sets ({format_examples(scores, 3)}) is among the sets "
            f"({format_examples(names, 3)}). Use the same names in both files.",
        )


def _get_target_names(entry: DatasetEntry, sets: SetCollection) -> Sequence[str]:
    """Return the entry's `target` or, if it has none, the sets that contain a perturbed gene."""
    if entry.target or not entry.perturbed:
        return entry.target
    member_indices = np.flatnonzero(np.isin(sets.ids, entry.perturbed))
    return list(sets.names[np.searchsorted(sets.offsets, member_indices, side="right") - 1])


def _load_relevance(
    entry: DatasetEntry, collections: Sequence[NamedCollection]
) -> Mapping[str, float]:
    if entry.relevance_file:
        return local_files.read_relevance(entry.resolve_file("relevance_file"))
    if entry.malacards is None:
        return entry.relevance
    with entry.document.locate_errors("malacards"):
        tables = [collection.load_relevance(entry.malacards) for collection in collections]
    return {name: score for table in tables for name, score in table.items()}


def _index_set_names(names: Ids) -> dict[str, int]:
    """Map each set's name, and its id before the first underscore if unique, to its index."""
    ids = [name.partition("_")[0] for name in names]
    id_counts = Counter(ids)
    by_id = {set_id: index for index, set_id in enumerate(ids) if id_counts[set_id] == 1}
    return by_id | {name: index for index, name in enumerate(names)}


def _build_score_column(
    scores: Mapping[str, float], set_indices: Mapping[str, int], size: int
) -> Vector:
    scores_by_index = {
        set_indices[name]: score for name, score in scores.items() if name in set_indices
    }
    column = np.full(size, 0.0 if scores_by_index else np.nan)
    column[list(scores_by_index)] = list(scores_by_index.values())
    return column
